// What the probe knows of each communicator. A window or a file has such a record too.
#ifndef LAGGARD_COMMUNICATORS_H
#define LAGGARD_COMMUNICATORS_H

#include "probe/call.h"

struct communicator {
  word handle;
  uint64_t id;            // the same on all members
  struct team_row *team;  // NULL if this rank is its only member, or the table is full
  uint64_t sequence;      // collectives entered
  int size;  // of the group that ranks refer to: the remote one of an intercommunicator
  bool in_world_order;
  bool has_group;
  word group;
  int *world_ranks;  // each plus 2, or 0 until it is asked for
  int references;
  struct communicator *next;
};

INTERNAL struct communicator world;

void adopt_world(int size);

// Groups of different sessions must not be compared, so later communicators get no world ranks.
void stop_translating_ranks(void);

// Records `handle` as having the members of `members`. `origin` is the same on all of them and
// tells it from others with those members. Returns NULL if memory ran out.
struct communicator *add_communicator(word handle, word members, uint64_t origin);

struct communicator *find_other_communicator(word handle);
void forget_communicator(word handle);
void forget_all_communicators(void);

// For a receive from any source, which may finish after its communicator is freed.
void retain_communicator(struct communicator *communicator);
void release_communicator(struct communicator *communicator);

int translate_rank(struct communicator *communicator, int rank);

INLINE struct communicator *find_communicator(word handle) {
  return likely(handle == world.handle) ? &world : find_other_communicator(handle);
}

// The record of the call's communicator, window or file; NULL if there is none yet.
INLINE struct communicator *communicator_of(const struct call *call) {
  const struct function *function = call->function;
  if (likely(function->comm)) return find_communicator(handle_argument(call, function->comm));
  if (function->win) return find_communicator(handle_argument(call, function->win));
  return function->file ? find_communicator(argument(call, function->file)) : NULL;
}

// After a call has succeeded on a communicator whose making the probe did not see.
INLINE struct communicator *learn_communicator(const struct call *call) {
  if (!call->function->comm) return NULL;
  word handle = handle_argument(call, call->function->comm);
  return handle == abi.comm_null ? NULL : add_communicator(handle, handle, 0);
}

// NO_RANK for a wildcard, MPI_PROC_NULL or a process outside MPI_COMM_WORLD.
INLINE int world_rank(struct communicator *communicator, int rank) {
  if (!communicator || (unsigned)rank >= (unsigned)communicator->size) return NO_RANK;
  return likely(communicator->in_world_order) ? rank : translate_rank(communicator, rank);
}

INLINE struct awaited await_peer(const struct call *call, unsigned place) {
  return (struct awaited){.peer = world_rank(communicator_of(call), int_argument(call, place))};
}

// An id for something of the same members as `id`.
INLINE uint64_t id_within(uint64_t id, uint64_t hash) { return id >> 32 << 32 | hash >> 32 | 1; }

// Counts one more collective on the communicator.
INLINE struct awaited await_members(struct communicator *communicator) {
  if (!communicator) return NOBODY;
  uint64_t sequence = OBSERVE(communicator->sequence) + 1;
  PUBLISH(communicator->sequence, sequence);
  return (struct awaited){NO_RANK, communicator->id, sequence};
}

#endif
