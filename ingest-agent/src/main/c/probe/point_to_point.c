// Sends, receives, probes for a message to take, and the start of persistent requests.
#include "probe/handlers.h"
#include "probe/polling.h"
#include "probe/requests.h"

// The other end of a message.
struct end {
  struct communicator *communicator;
  int rank;
  struct awaited awaited;
};

INLINE struct end end_of(const struct call *call, unsigned place) {
  struct end end = {communicator_of(call), int_argument(call, place), NOBODY};
  end.awaited.peer = world_rank(end.communicator, end.rank);
  return end;
}

// Once MPI has accepted the communicator, it is safe to ask about.
INLINE void complete_end(const struct call *call, struct end *end) {
  if (likely(end->communicator)) return;
  end->communicator = learn_communicator(call);
  end->awaited.peer = world_rank(end->communicator, end->rank);
}

INLINE struct operation send_to(const struct call *call, struct end end, struct call_row *row) {
  if (unlikely(end.rank == abi.proc_null)) return (struct operation){.awaited = NOBODY};
  complete_end(call, &end);
  uint64_t bytes = bytes_argument(call, call->function->count, call->function->type);
  return (struct operation){.kind = KIND_SEND, .bytes = bytes, .awaited = end.awaited, .row = row};
}

INLINE struct operation receive_from(const struct call *call, struct end end,
                                     struct call_row *row) {
  if (unlikely(end.rank == abi.proc_null)) return (struct operation){.awaited = NOBODY};
  complete_end(call, &end);
  return (struct operation){.kind = KIND_RECEIVE,
                            .sized_by_status = true,
                            .bytes = UINT64_MAX,
                            .awaited = end.awaited,
                            .any_source_of = end.rank == abi.any_source ? end.communicator : NULL,
                            .row = row};
}

int on_send(struct call *call) {
  enum mode mode = call->function->mode;
  struct end end = end_of(call, call->function->peer);
  struct timer timer = enter(call, end.awaited);
  int result = forward(call);
  uint64_t ns = leave(&timer);
  if (unlikely(result != 0)) return result;
  struct operation send = send_to(call, end, timer.site->row);
  book_call(call, mode, &send, NULL, ns);
  return result;
}

int on_receive(struct call *call) {
  enum mode mode = call->function->mode;
  struct status own;
  const void *status = mode == BLOCKING ? demand_status(call, 7, &own) : NULL;
  struct end end = end_of(call, call->function->peer);
  struct timer timer = enter(call, end.awaited);
  int result = forward(call);
  uint64_t ns = leave(&timer);
  if (unlikely(result != 0)) return result;
  struct operation receive = receive_from(call, end, timer.site->row);
  book_call(call, mode, &receive, status, ns);
  return result;
}

// MPICH does not fill in the status of MPI_Isendrecv, so the buffer's size has to do.
static void assume_full(const struct call *call, struct operation *receive) {
  if (receive->kind == KIND_NONE) return;
  receive->sized_by_status = false;
  receive->any_source_of = NULL;
  receive->bytes = bytes_argument(call, call->function->other_count, call->function->other_type);
}

// MPI_Sendrecv and its kin. The request of a non-blocking one stands for the receive.
int on_exchange(struct call *call) {
  const struct function *function = call->function;
  bool blocks = function->mode == BLOCKING;
  struct status own;
  const void *status = blocks ? demand_status(call, function->arity, &own) : NULL;
  struct end to = end_of(call, function->peer), from = end_of(call, function->other_peer);
  struct timer timer = enter(call, from.rank == abi.proc_null ? to.awaited : from.awaited);
  int result = forward(call);
  uint64_t ns = leave(&timer);
  if (unlikely(result != 0)) return result;
  struct operation send = send_to(call, to, timer.site->row);
  struct operation receive = receive_from(call, from, timer.site->row);
  uint64_t send_ns = receive.kind == KIND_NONE ? ns : send.kind == KIND_NONE ? 0 : ns / 2;
  book_start(&send);
  book_finish(&send, blocks ? BY_BLOCKING : BY_WAIT, send_ns, ns);
  if (blocks) {
    book_start(&receive);
    read_status(&receive, status);
    book_finish(&receive, BY_BLOCKING, ns - send_ns, ns);
  } else {
    if (!abi.open_mpi) assume_full(call, &receive);
    book_call(call, NONBLOCKING, &receive, NULL, ns);
  }
  return result;
}

// Both ends of a partitioned message must give the same size, so no status is needed.
int on_partitioned(struct call *call) {
  struct end end = end_of(call, call->function->peer);
  struct timer timer = enter(call, NOBODY);
  int result = forward(call);
  leave(&timer);
  if (result != 0) return result;
  struct operation message = send_to(call, end, timer.site->row);
  if (message.kind != KIND_NONE) message.kind = call->function->kind;
  message.bytes *= (uint64_t)int_argument(call, call->function->other_count);
  book_call(call, PERSISTENT, &message, NULL, 0);
  return result;
}

// MPI_Mprobe and MPI_Improbe. The receive that follows is told no communicator, so the sender is
// noted here.
int on_matching_probe(struct call *call) {
  const struct function *function = call->function;
  struct status own;
  const void *status = demand_status(call, function->arity, &own);
  int result = function->flag ? on_poll(call) : on_other(call);
  if (result != 0 || (function->flag && !*(int *)pointer_argument(call, function->flag))) {
    return result;
  }
  struct end end = end_of(call, function->peer);
  if (end.rank == abi.any_source) end.rank = status_source(status);
  end.awaited.peer = world_rank(end.communicator, end.rank);
  struct operation receive = receive_from(call, end, NULL);
  word message = handle_at(pointer_argument(call, function->created), 0);
  remember_request(other_key(message), ONE_TIME, &receive);
  return result;
}

int on_matched_receive(struct call *call) {
  enum { MESSAGE = 4, STATUS = 5 };
  enum mode mode = call->function->mode;
  struct status own;
  const void *status = mode == BLOCKING ? demand_status(call, STATUS, &own) : NULL;
  const void *message = pointer_argument(call, MESSAGE);
  struct operation receive = {.awaited = NOBODY};
  if (message) take_request(other_key(handle_at(message, 0)), &receive);
  struct timer timer = enter(call, receive.awaited);
  int result = forward(call);
  uint64_t ns = leave(&timer);
  receive.row = timer.site->row;
  if (result == 0) book_call(call, mode, &receive, status, ns);
  return result;
}

static int start(struct call *call, int count, const void *handles) {
  int result = on_other(call);
  for (int i = 0; result == 0 && i < count; i++) {
    start_request(handle_at(handles, (size_t)i), row_of(call));
  }
  return result;
}

int on_start(struct call *call) { return start(call, 1, pointer_argument(call, 1)); }

int on_start_all(struct call *call) {
  return start(call, int_argument(call, 1), pointer_argument(call, 2));
}
