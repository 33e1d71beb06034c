// Collectives, and the calls that make and free communicators, windows and files.
//
// A collective's bytes are those that this rank puts in, or for a scatter takes out. Arguments that
// the standard ignores on this rank may hold anything, and are never read.
#include "common/hash.h"
#include "probe/handlers.h"
#include "probe/requests.h"

// The arguments that describe this rank's data.
struct data {
  unsigned count;
  unsigned type;
};

static int64_t count_at(const struct call *call, unsigned place, int index) {
  const void *counts = pointer_argument(call, place);
  return call->function->large ? ((const int64_t *)counts)[index] : ((const int *)counts)[index];
}

static int count_neighbours(word comm, int topology) {
  if (topology == abi.cartesian) return 2 * ask(pmpi.Cartdim_get, comm);
  int sources = 0, destinations = 0, weighted;
  if (topology == abi.graph) {
    pmpi.Graph_neighbors_count(comm, ask(pmpi.Comm_rank, comm), &destinations);
  } else {
    pmpi.Dist_graph_neighbors_count(comm, &sources, &destinations, &weighted);
  }
  return destinations;
}

static bool is_beyond_edge(word comm, int neighbour) {
  int ranks[2] = {0};
  pmpi.Cart_shift(comm, neighbour / 2, 1, &ranks[0], &ranks[1]);
  return ranks[neighbour % 2] == abi.proc_null;
}

// How many blocks the arguments describe. MPI is asked each time, as arrays are read by this.
static int count_blocks(word comm, enum audience audience, int topology) {
  if (audience == NEIGHBOURS) return count_neighbours(comm, topology);
  bool remote = audience == ALL_PEERS && ask(pmpi.Comm_test_inter, comm);
  return ask(remote ? pmpi.Comm_remote_size : pmpi.Comm_size, comm);
}

// One block for each peer: all alike, with a count each, or with a count and a type each.
static uint64_t sum_blocks(const struct call *call, struct data data) {
  enum layout layout = call->function->layout;
  enum audience audience = call->function->audience;
  word comm = handle_argument(call, call->function->comm);
  int topology = audience == NEIGHBOURS ? ask(pmpi.Topo_test, comm) : 0;
  int blocks = count_blocks(comm, audience, topology);
  if (layout == BLOCK_FOR_EACH && topology != abi.cartesian) {
    return bytes_of(blocks * count_argument(call, data.count), handle_argument(call, data.type));
  }
  int64_t elements = 0;
  uint64_t bytes = 0;
  for (int i = 0; i < blocks; i++) {
    if (topology == abi.cartesian && is_beyond_edge(comm, i)) continue;
    if (layout == TYPED_FOR_EACH) {
      word type = handle_at(pointer_argument(call, data.type), (size_t)i);
      bytes += bytes_of(count_at(call, data.count, i), type);
    } else {
      elements += layout == BLOCK_FOR_EACH ? count_argument(call, data.count)
                                           : count_at(call, data.count, i);
    }
  }
  return bytes + bytes_of(elements, handle_argument(call, data.type));
}

INLINE uint64_t bytes_of_collective(const struct call *call) {
  const struct function *function = call->function;
  if (function->layout == NO_DATA) return 0;
  // MPI_ROOT or MPI_PROC_NULL, on the root's side of an intercommunicator.
  if (function->root && int_argument(call, function->root) < 0) return 0;
  bool in_place = function->buffer && argument(call, function->buffer) == abi.in_place;
  struct data data = in_place ? (struct data){function->other_count, function->other_type}
                              : (struct data){function->count, function->type};
  if (function->layout > OWN_VARIED_BLOCK) return sum_blocks(call, data);
  if (function->layout == OWN_VARIED_BLOCK && in_place) {
    int rank = ask(pmpi.Comm_rank, handle_argument(call, function->comm));
    return bytes_of(count_at(call, data.count, rank), handle_argument(call, data.type));
  }
  return bytes_argument(call, data.count, data.type);
}

// Progress like any collective, but no transfer whose time could be compared with another's.
static void book_agreement(void) {
  self.row->operations++;
  lock_tables();
  recorder.file->totals.operations++;
  recorder.file->totals.collectives++;
  recorder.file->totals.completions++;
  unlock_tables();
}

static uint64_t hash_of(struct awaited awaited) {
  return hash_number(hash_number(HASH_START, awaited.communicator), awaited.sequence);
}

INLINE struct timer enter_collective(const struct call *call, struct awaited *awaited) {
  struct communicator *communicator = communicator_of(call);
  *awaited = await_members(communicator);
  struct timer timer = enter(call, *awaited);
  if (likely(communicator && communicator->team)) {
    PUBLISH(communicator->team->used_ns, timer.entered_ns);
    self.row->collectives++;
  }
  return timer;
}

int on_collective(struct call *call) {
  enum mode mode = call->function->mode;
  struct awaited awaited;
  struct timer timer = enter_collective(call, &awaited);
  int result = forward(call);
  uint64_t ns = leave(&timer);
  if (unlikely(result != 0)) return result;
  if (unlikely(!awaited.communicator)) awaited = await_members(learn_communicator(call));
  // Persistent collectives may be started in any order, so each counts its own starts.
  if (mode == PERSISTENT) {
    awaited = (struct awaited){NO_RANK, id_within(awaited.communicator, hash_of(awaited)), 0};
  }
  struct operation operation = {.kind = KIND_COLLECTIVE,
                                .bytes = bytes_of_collective(call),
                                .awaited = awaited,
                                .row = timer.site->row};
  book_call(call, mode, &operation, NULL, ns);
  return result;
}

// A file's handle is a pointer in both ABIs.
static word handle_of(const struct function *function, const void *place) {
  return function->object == A_FILE ? *(const word *)place : handle_at(place, 0);
}

static void add_created(const struct call *call, uint64_t origin) {
  const struct function *function = call->function;
  word handle = handle_of(function, pointer_argument(call, function->created));
  if (handle == abi.comm_null) return;
  word members =
      function->object == A_COMMUNICATOR ? handle : handle_argument(call, function->comm);
  forget_communicator(handle);
  add_communicator(handle, members, origin);
}

// A call that all members of a communicator, window or file make, and that moves no data of theirs.
int on_agreement(struct call *call) {
  struct awaited awaited;
  struct timer timer = enter_collective(call, &awaited);
  int result = forward(call);
  leave(&timer);
  if (result != 0) return result;
  if (!awaited.communicator) awaited = await_members(learn_communicator(call));
  book_agreement();
  // The two sides of a new intercommunicator have no origin in common.
  if (call->function->created) add_created(call, call->function->joins ? 0 : hash_of(awaited));
  return result;
}

int on_spawn(struct call *call) {
  int result = on_agreement(call);
  if (result == 0) note_gap(GAP_SPAWNED_PROCESSES);
  return result;
}

// Sees nested calls too: libraries free their communicators in attribute callbacks, and MPI then
// uses the handle again.
int on_free(struct call *call) {
  const void *place = pointer_argument(call, 1);
  if (place && OBSERVE(recorder.recording)) forget_communicator(handle_of(call->function, place));
  return record(call, on_other);
}
