// A call from Fortran or C++ comes through MPI's bindings. Their frames are measured once, with the
// unwinder that those languages bring along, and from then on stepped over with one load each.
#include "probe/sites.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <unwind.h>

#include "common/settings.h"
#include "probe/symbols.h"

enum {
  SITE_BITS = 11,
  MOST_KNOWN = (3 << SITE_BITS) / 4,
  MOST_LAYERS = 6,
  LARGEST_FRAME_WORDS = 512,
};

static const char BINDINGS[] = "libmpi* libfmpi*";

// What is known of one return address and function. A binding has no row, but leads to its caller.
struct known_site {
  word key;  // stored last
  uint32_t site;
  uint16_t frame_words;  // 0 unless the address is in a binding
  uint16_t caller_word;  // where in that frame its own return address is
};

struct site sites[SITE_ROWS];

static struct known_site known_sites[1 << SITE_BITS];
static unsigned known_count;
static uint32_t site_count = NO_SITE + 1;
static size_t library_bytes = 1;  // offset 0 is the empty name

static struct {
  __typeof__(_Unwind_Backtrace) *walk;
  __typeof__(_Unwind_GetIP) *address;
  __typeof__(_Unwind_GetCFA) *frame;
} unwinder;

// A call's origin, and that of each binding that it came through.
struct layers {
  struct origin origins[MOST_LAYERS];
  int count;
  bool reached;  // the unwinder has left the probe's own frames
};

void prepare_sites(void) {
  unwinder.walk = find_without_probe(NULL, "_Unwind_Backtrace");
  unwinder.address = find_without_probe(NULL, "_Unwind_GetIP");
  unwinder.frame = find_without_probe(NULL, "_Unwind_GetCFA");
  dlerror();
  PUBLISH(recorder.file->header.site_rows, site_count);
}

// There is room for every function, as wrappers.c asserts.
COLD struct call_row *add_call_row(struct function_sites *known, const char *name) {
  struct rank_file *file = recorder.file;
  lock_tables();
  if (!known->unlisted.row) {
    uint32_t call = file->header.call_rows % CALL_ROWS;
    snprintf(file->calls[call].name, sizeof file->calls[call].name, "%s", name);
    PUBLISH(file->header.call_rows, file->header.call_rows + 1);
    known->unlisted = (struct site){.ns = &file->sites[NO_SITE].ns, .call = call, .index = NO_SITE};
    PUBLISH(known->unlisted.row, &file->calls[call]);
  }
  unlock_tables();
  return known->unlisted.row;
}

static word site_key(word address, const struct call_row *row) { return address ^ (word)row << 42; }

// The entry with this key, or the free one in which it belongs.
static struct known_site *find_known(word key) {
  for (size_t slot = slot_of(key, SITE_BITS);; slot = (slot + 1) % (1 << SITE_BITS)) {
    word found = OBSERVE(known_sites[slot].key);
    if (found == key || !found) return &known_sites[slot];
  }
}

static bool is_in_binding(word address) {
  struct object object;
  return object_holding((void *)address, &object) &&
         matches_any(BINDINGS, basename(object.image.dlpi_name));
}

static _Unwind_Reason_Code visit_layer(struct _Unwind_Context *context, void *data) {
  struct layers *layers = data;
  struct origin origin = {unwinder.address(context), (const word *)unwinder.frame(context)};
  if (!layers->reached) {
    layers->reached = origin.address == layers->origins[0].address;
    bool lost = origin.frame > layers->origins[0].frame;
    return lost ? _URC_END_OF_STACK : _URC_NO_REASON;
  }
  layers->origins[layers->count++] = origin;
  bool goes_on = layers->count < MOST_LAYERS && is_in_binding(origin.address);
  return goes_on ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// With the tables locked, as are the next two.
static uint16_t library_offset(const char *name) {
  char *names = recorder.file->libraries;
  size_t at = 1, bytes = strlen(name) + 1;
  while (at < library_bytes && strncmp(names + at, name, bytes) != 0) {
    at += strnlen(names + at, library_bytes - at) + 1;
  }
  if (at < library_bytes) return (uint16_t)at;
  if (library_bytes + bytes > LIBRARIES_BYTES) return 0;
  memcpy(names + library_bytes, name, bytes);
  library_bytes += bytes;
  return (uint16_t)(library_bytes - bytes);
}

static uint32_t add_site_row(struct site_row row, const char *library) {
  if (site_count == SITE_ROWS) return NO_SITE;
  struct rank_file *file = recorder.file;
  uint32_t index = site_count++;
  row.library = library_offset(library);
  file->sites[index] = row;
  sites[index] =
      (struct site){row.address, &file->calls[row.call], &file->sites[index].ns, row.call, index};
  PUBLISH(file->header.site_rows, site_count);
  return index;
}

static void claim_site(struct known_site *known, word key) {
  if (known->key) return;
  PUBLISH(known_count, known_count + 1);
  PUBLISH(known->key, key);
}

// False if the binding's frame cannot be stepped over, as when its size varies.
static bool note_binding(struct origin inner, struct origin outer, const struct call_row *row) {
  ptrdiff_t words = outer.frame - inner.frame, at = words - 1;
  if (words <= 0 || words > LARGEST_FRAME_WORDS) return false;
  while (at >= 0 && inner.frame[at] != outer.address) at--;
  word key = site_key(inner.address, row);
  lock_tables();
  struct known_site *known = find_known(key);
  if (!known->key && at >= 0 && known_count < MOST_KNOWN) {
    known->frame_words = (uint16_t)words;
    known->caller_word = (uint16_t)at;
    claim_site(known, key);
  }
  bool steady = known->frame_words == words;
  unlock_tables();
  return steady;
}

static uint32_t note_site(word address, const struct call_row *row) {
  struct object object = {.image.dlpi_name = "?"};
  object_holding((void *)address, &object);
  char program[PATH_MAX] = "";
  const char *path = object.image.dlpi_name;
  if (!*path && readlink("/proc/self/exe", program, sizeof program - 1) > 0) path = program;
  struct site_row site = {.address = address,
                          .offset = (uint32_t)(address - object.image.dlpi_addr),
                          .call = (uint16_t)(row - recorder.file->calls)};
  word key = site_key(address, row);
  lock_tables();
  struct known_site *known = find_known(key);
  if (known->key ? known->frame_words != 0 : known_count < MOST_KNOWN) {
    known->site = add_site_row(site, basename(path));
    PUBLISH(known->frame_words, 0);
    claim_site(known, key);
  }
  uint32_t index = known->site;
  unlock_tables();
  return index;
}

COLD static uint32_t learn_site(struct origin origin, const struct call_row *row) {
  int its_errno = errno;
  struct layers layers = {.origins = {origin}, .count = 1};
  if (unwinder.walk && unwinder.address && unwinder.frame && is_in_binding(origin.address)) {
    unwinder.walk(visit_layer, &layers);
  }
  const struct origin *at = layers.origins;
  while (at + 1 < layers.origins + layers.count && note_binding(at[0], at[1], row)) at++;
  uint32_t site = note_site(at->address, row);
  errno = its_errno;
  return site;
}

static uint32_t index_of(struct origin origin, const struct call_row *row) {
  struct origin at = origin;
  for (int layer = 0; layer < MOST_LAYERS; layer++) {
    word key = site_key(at.address, row);
    const struct known_site *known = find_known(key);
    if (OBSERVE(known->key) != key) {
      return OBSERVE(known_count) < MOST_KNOWN ? learn_site(origin, row) : NO_SITE;
    }
    uint16_t words = OBSERVE(known->frame_words);
    if (!words) return known->site;
    at = (struct origin){at.frame[known->caller_word], at.frame + words};
  }
  return NO_SITE;
}

OUT_OF_LINE const struct site *seek_site(struct function_sites *known, struct origin origin,
                                         const char *name) {
  const struct call_row *row = OBSERVE(known->unlisted.row);
  uint32_t index = index_of(origin, likely(row) ? row : add_call_row(known, name));
  if (index == NO_SITE) return &known->unlisted;
  if (sites[index].address == origin.address) {
    PUBLISH(*recent_site(known, origin.address), index * sizeof *sites);
  }
  return &sites[index];
}
