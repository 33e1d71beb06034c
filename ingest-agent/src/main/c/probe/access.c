// One-sided calls and MPI-IO: access to memory and files that no peer has to answer.
#include "probe/handlers.h"
#include "probe/requests.h"

// Without a request, one is booked when its call returns; the wait for it shows in the next
// synchronisation. Atomic operations have no count, and move one element.
int on_one_sided(struct call *call) {
  const struct function *function = call->function;
  struct awaited awaited = await_peer(call, function->peer);
  struct timer timer = enter(call, awaited);
  int result = forward(call);
  uint64_t ns = leave(&timer);
  if (result != 0) return result;
  struct operation access = {.awaited = awaited, .row = timer.site->row};
  if (int_argument(call, function->peer) != abi.proc_null) {
    int64_t count = function->count ? count_argument(call, function->count) : 1;
    access.kind = KIND_ONE_SIDED;
    access.bytes = bytes_of(count, handle_argument(call, function->type));
  }
  book_call(call, function->mode, &access, NULL, ns);
  return result;
}

// A read may end early, at the end of the file, so its size comes from its status.
int on_file_access(struct call *call) {
  const struct function *function = call->function;
  enum transfer_kind kind = function->kind;
  bool reads = kind == KIND_FILE_READ || kind == KIND_COLLECTIVE_FILE_READ;
  struct status own = {0};
  const void *status =
      reads && function->mode == BLOCKING ? demand_status(call, function->arity, &own) : NULL;
  struct awaited awaited = is_collective(kind) ? await_members(communicator_of(call)) : NOBODY;
  struct timer timer = enter(call, awaited);
  int result = forward(call);
  uint64_t ns = leave(&timer);
  if (result != 0) return result;
  struct operation access = {.kind = kind,
                             .bytes = bytes_argument(call, function->count, function->type),
                             .awaited = awaited,
                             .row = timer.site->row};
  access.sized_by_status = reads && access.bytes > 0;
  if (function->mode == SPLIT) {
    book_start(&access);
    remember_request(other_key(argument(call, function->file)), ONE_TIME, &access);
  } else {
    book_call(call, function->mode, &access, status, ns);
  }
  // Libraries do most of a split access, and often of a non-blocking one, in its first call.
  if (function->mode != BLOCKING) {
    lock_tables();
    recorder.file->totals.file_ns += ns;
    unlock_tables();
  }
  return result;
}

int on_split_end(struct call *call) {
  struct status own = {0};
  const void *status = demand_status(call, call->function->arity, &own);
  struct operation access = {.awaited = NOBODY};
  take_request(other_key(argument(call, call->function->file)), &access);
  struct timer timer = enter(call, access.awaited);
  int result = forward(call);
  uint64_t ns = leave(&timer);
  if (result != 0) return result;
  read_status(&access, status);
  book_finish(&access, BY_WAIT, ns, ns);
  return result;
}
