#include "probe/exports.h"

#include <dlfcn.h>

#include "launch/environment.h"
#include "probe/symbols.h"

// DT_GNU_HASH. The filter is followed by the buckets, and those by a word for each symbol: its
// hash, with the lowest bit set at the end of a bucket. A symbol with a wrong hash is never found.
struct hash_table {
  uint32_t buckets, first_symbol, filter_words, filter_shift;
  word filter[];
};

static void withdraw(struct object probe, bool all, void *scope) {
  if (!dynamic_entry(&probe, DT_GNU_HASH)) return;
  struct hash_table *table = dynamic_table(&probe, DT_GNU_HASH);
  const ElfW(Sym) *symbols = dynamic_table(&probe, DT_SYMTAB);
  const char *names = dynamic_table(&probe, DT_STRTAB);
  uint32_t *buckets = (uint32_t *)(table->filter + table->filter_words);
  uint32_t *hashes = buckets + table->buckets, count = 0;
  for (uint32_t i = 0; i < table->buckets; i++) {
    if (buckets[i]) count = buckets[i] - table->first_symbol + 1;
  }
  if (count == 0) return;
  while (!(hashes[count - 1] & 1)) count++;
  // These few hundred words lie on two pages at most.
  if (set_writable(&probe, hashes, true) && set_writable(&probe, &hashes[count - 1], true)) {
    for (uint32_t i = 0; i < count; i++) {
      const char *name = names + symbols[table->first_symbol + i].st_name;
      if (all || (is_mpi_name(name) && !find_without_probe(scope, name))) hashes[i] &= 1;
    }
  }
  set_writable(&probe, hashes, false);
  set_writable(&probe, &hashes[count - 1], false);
}

void withdraw_all_exports(void) {
  struct object probe;
  if (object_holding(unsupported, &probe)) withdraw(probe, true, NULL);
}

void withdraw_later_copies(void) {
  struct object later;
  for (int position = position_of(unsupported) + 1; object_at(position, &later); position++) {
    if (strcmp(basename(later.image.dlpi_name), LIBRARY_NAME) == 0) withdraw(later, true, NULL);
  }
}

void withdraw_exports_missing_from(void *scope) {
  struct object probe;
  if (object_holding(unsupported, &probe)) withdraw(probe, false, scope);
  dlerror();
}
