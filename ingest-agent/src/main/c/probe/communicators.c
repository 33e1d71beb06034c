#include "probe/communicators.h"

#include <stdlib.h>

#include "common/hash.h"

enum { BUCKET_BITS = 10, NOT_ASKED = 0, RANK_BIAS = 2 };

struct communicator world;

static struct communicator *buckets[1 << BUCKET_BITS];
static bool translating = true;

static struct team_row *find_team(uint32_t key, int ranks) {
  struct rank_header *header = &recorder.file->header;
  struct team_row *teams = recorder.file->teams;
  uint32_t row = 0;
  lock_tables();
  while (row < header->team_rows && teams[row].key != key) row++;
  if (row == header->team_rows && row < TEAM_ROWS) {
    teams[row] = (struct team_row){.key = key, .ranks = (uint32_t)ranks};
    PUBLISH(header->team_rows, row + 1);
  }
  unlock_tables();
  return row < TEAM_ROWS ? &teams[row] : NULL;
}

void adopt_world(int size) {
  world = (struct communicator){
      .handle = abi.comm_world, .id = 1, .size = size, .in_world_order = true, .references = 1};
  world.team = find_team(0, size);
  world.has_group = pmpi.Comm_group(abi.comm_world, &world.group) == 0;
}

void stop_translating_ranks(void) { PUBLISH(translating, false); }

static int ask_world_rank(word group, int rank) {
  int translated = NO_RANK;
  pmpi.Group_translate_ranks(group, 1, &rank, world.group, &translated);
  return translated >= 0 && translated < world.size ? translated : NO_RANK;
}

// One rank at a time and only when needed: translating all of them takes quadratic time.
OUT_OF_LINE int translate_rank(struct communicator *communicator, int rank) {
  if (!communicator->has_group) return NO_RANK;
  int *known = OBSERVE(communicator->world_ranks);
  if (unlikely(!known)) {
    int *added = calloc((size_t)communicator->size, sizeof *added);
    if (!added) return NO_RANK;
    if (!__sync_bool_compare_and_swap(&communicator->world_ranks, NULL, added)) free(added);
    known = OBSERVE(communicator->world_ranks);
  }
  if (unlikely(OBSERVE(known[rank]) == NOT_ASKED)) {
    PUBLISH(known[rank], ask_world_rank(communicator->group, rank) + RANK_BIAS);
  }
  return OBSERVE(known[rank]) - RANK_BIAS;
}

// Three members and their number tell apart the rows, columns and blocks that programs make.
static uint64_t hash_group(word group, int size) {
  uint64_t hash = hash_number(HASH_START, (uint64_t)size);
  for (int half = 0; half <= 2; half++) {
    hash = hash_number(hash, (uint64_t)ask_world_rank(group, (size - 1) * half / 2));
  }
  return hash;
}

// Returns the key of the members' team, which is the same on both sides of an intercommunicator.
static uint32_t take_group(struct communicator *communicator, word members) {
  if (!OBSERVE(translating) || pmpi.Comm_group(members, &communicator->group) != 0) return 0;
  int size = ask(pmpi.Group_size, communicator->group), ranks = size;
  uint64_t hash = ranks == world.size ? 0 : hash_group(communicator->group, size);
  if (ask(pmpi.Comm_test_inter, members)) {
    pmpi.Group_free(&communicator->group);
    if (pmpi.Comm_remote_group(members, &communicator->group) != 0) return 0;
    size = ask(pmpi.Group_size, communicator->group);
    ranks += size;
    hash += hash_group(communicator->group, size);
  }
  uint32_t key = ranks >= world.size ? 0 : (uint32_t)(hash >> 32) | 1;
  communicator->team = ranks > 1 ? find_team(key, ranks) : NULL;
  communicator->has_group = true;
  communicator->size = size;
  // Duplicates of MPI_COMM_WORLD share its group in Open MPI.
  communicator->in_world_order = communicator->group == world.group;
  return key;
}

static struct communicator **link_to(word handle) {
  struct communicator **link = &buckets[slot_of(handle, BUCKET_BITS)];
  while (*link && (*link)->handle != handle) link = &(*link)->next;
  return link;
}

struct communicator *find_other_communicator(word handle) {
  lock_tables();
  struct communicator *found = *link_to(handle);
  unlock_tables();
  return found;
}

// If two threads learn of one communicator at once, the first record stands.
COLD struct communicator *add_communicator(word handle, word members, uint64_t origin) {
  struct communicator *added = calloc(1, sizeof *added);
  if (!added) return NULL;
  added->handle = handle;
  added->references = 1;
  // The top bit keeps it from the id of MPI_COMM_WORLD.
  uint64_t hash = hash_number(HASH_START, origin) | UINT64_C(1) << 63;
  added->id = id_within((uint64_t)take_group(added, members) << 32, hash);
  lock_tables();
  struct communicator **link = link_to(handle);
  if (!*link) *link = added;
  struct communicator *standing = *link;
  unlock_tables();
  if (standing != added) release_communicator(added);
  return standing;
}

void retain_communicator(struct communicator *communicator) {
  if (communicator != &world) __atomic_fetch_add(&communicator->references, 1, __ATOMIC_RELAXED);
}

OUT_OF_LINE void release_communicator(struct communicator *communicator) {
  if (communicator == &world) return;
  if (__atomic_sub_fetch(&communicator->references, 1, __ATOMIC_ACQ_REL) > 0) return;
  if (communicator->has_group) pmpi.Group_free(&communicator->group);
  free(communicator->world_ranks);
  free(communicator);
}

void forget_communicator(word handle) {
  lock_tables();
  struct communicator **link = link_to(handle), *found = *link;
  if (found) *link = found->next;
  unlock_tables();
  if (found) release_communicator(found);
}

// Some builds of MPI complain in MPI_Finalize of groups that were never freed.
void forget_all_communicators(void) {
  for (size_t i = 0; i < sizeof buckets / sizeof *buckets; i++) {
    while (buckets[i]) forget_communicator(buckets[i]->handle);
  }
  if (world.has_group) pmpi.Group_free(&world.group);
}
