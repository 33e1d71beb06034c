#include "stacks/places.h"

#include <malloc.h>
#include <search.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/process.h"
#include "stacks/symbols.h"

enum { MOST_PLACES = 32768, KEPT_BYTES = 48 << 20 };

static const char *const KINDS[] = {"application", "runtime", "python", "mpi"};

struct place {
  struct binary *binary;
  uint64_t offset;
  char *text;
  unsigned answer, id;  // the latest answer that it was in
};

static void *tree;
static unsigned place_count, answer = 1, last_id;

static int compare(const void *one, const void *other) {
  const struct place *a = one, *b = other;
  if (a->binary != b->binary) return (uintptr_t)a->binary < (uintptr_t)b->binary ? -1 : 1;
  return (a->offset > b->offset) - (a->offset < b->offset);
}

struct place *place_at(struct binary *binary, uint64_t offset) {
  // Where in MPI a rank is does not matter.
  struct place wanted = {.binary = binary, .offset = binary->kind == MPI ? 0 : offset};
  struct place **found = tfind(&wanted, &tree, compare);
  if (found) return *found;
  struct place *place = malloc(sizeof *place);
  if (!place) abort();
  *place = wanted;
  if (!tsearch(place, &tree, compare)) abort();
  place_count++;
  return place;
}

bool is_interpreter(const struct place *place) { return place->binary->kind == PYTHON; }

int introduce(struct place *place) {
  if (place->answer == answer) return 0;
  place->answer = answer;
  place->id = ++last_id;
  if (!place->text) {
    size_t bytes;
    FILE *text = open_memstream(&place->text, &bytes);
    if (!text) abort();
    print_field(text, place->binary->name);
    describe(text, place->binary, place->offset);
    fclose(text);
  }
  return printf("place\t%u\t%s%s\n", place->id, KINDS[place->binary->kind], place->text);
}

unsigned id_of(const struct place *place) { return place->id; }

static void forget(void *place) {
  free(((struct place *)place)->text);
  free(place);
}

static size_t own_bytes(void) {
  char text[128];
  size_t resident = 0, of_files = 0;
  read_process_file(getpid(), "statm", text, sizeof text);
  sscanf(text, "%*u %zu %zu", &resident, &of_files);
  return (resident - of_files) * (size_t)getpagesize();
}

void end_answer(void) {
  answer++;
  last_id = 0;
  if (place_count > MOST_PLACES) {
    tdestroy(tree, forget);
    tree = NULL;
    place_count = 0;
  }
  if (own_bytes() > KEPT_BYTES) {
    for (struct binary *each = binaries; each; each = each->next) unload_symbols(each);
    malloc_trim(0);
  }
}
