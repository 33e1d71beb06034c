// The Wait and Test calls. Their arguments are, in this order:
//   ONE   request, [flag], status
//   ALL   count, requests, [flag], statuses
//   ANY   count, requests, index, [flag], status
//   SOME  count, requests, how many, indices, statuses
#include "probe/handlers.h"
#include "probe/polling.h"
#include "probe/requests.h"

enum form { ONE, ALL, ANY, SOME };

// The requests of one call, as they were before MPI overwrote the handles of those that finished.
struct batch {
  int count;
  word *handles;
  struct operation *finished;  // room for all
  char *statuses;
  uint64_t newest;
};

enum { FEW = 4 };

struct small_room {
  struct operation finished[FEW];
  struct status statuses[FEW];
  word handles[FEW];
};

// Which of a batch have finished: the first `count`, or those at `indices`.
struct outcome {
  int count;
  const int *indices;
};

// Returns whether `handle` stood for something under way, which is then put in `operation`.
INLINE bool finish_request(word handle, uint64_t newest, const void *status,
                           struct operation *operation) {
  if (handle == abi.request_null) return false;
  lock_tables();
  struct request **link = link_to_request(handle, newest), *request = *link;
  enum request_state state = request ? request->state : ONE_TIME;
  // A request that the probe does not know, such as a generalised one, is progress all the same.
  *operation = likely(request) ? request->operation : (struct operation){.kind = KIND_NONE};
  if (state != ONE_TIME) {
    request->state = INACTIVE;
  } else if (likely(request)) {
    drop_request(link);
  }
  unlock_tables();
  if (state == INACTIVE) return false;
  read_status(operation, status);
  if (state == ONE_TIME && operation->any_source_of) release_communicator(operation->any_source_of);
  return true;
}

// Returns how many operations it put in `batch->finished`.
INLINE int collect(const struct batch *batch, struct outcome outcome) {
  int finished = 0;
  for (int i = 0; i < outcome.count; i++) {
    int index = outcome.indices ? outcome.indices[i] : i;
    if (index < 0 || index >= batch->count) continue;  // MPI_UNDEFINED
    finished +=
        finish_request(handle_at(batch->handles, (size_t)index), batch->newest,
                       batch->statuses + (size_t)i * abi.status_bytes, &batch->finished[finished]);
  }
  return finished;
}

INLINE void book_all(const struct operation *finished, int count, enum completion completion,
                     uint64_t ns) {
  unsigned transfers = 0;
  for (int i = 0; i < count; i++) transfers += finished[i].kind != KIND_NONE;
  uint64_t share_ns = transfers > 1 ? ns / transfers : ns;
  for (int i = 0; i < count; i++) book_finish(&finished[i], completion, share_ns, ns);
}

INLINE void settle_wait(const struct batch *batch, struct outcome outcome, uint64_t ns) {
  book_all(batch->finished, collect(batch, outcome), BY_WAIT, ns);
}

// A test of requests that are null or inactive succeeds at once, but is no progress.
INLINE void settle_test(const struct call *call, const struct timer *timer,
                        const struct batch *batch, struct outcome outcome) {
  int finished = collect(batch, outcome);
  if (finished == 0) {
    poll_failed(call, timer);
    return;
  }
  uint64_t bytes = 0;
  for (int i = 0; i < finished; i++) {
    if (batch->finished[i].kind != KIND_NONE) bytes += batch->finished[i].bytes;
  }
  book_all(batch->finished, finished, BY_POLL, poll_succeeded(site_of(call), *timer, bytes));
}

// After an error no status can be trusted, but the requests that MPI has freed must go.
COLD static void forget_freed(const word *handles, int count, const void *handles_now) {
  for (size_t i = 0; i < (size_t)count; i++) {
    struct operation unused;
    word handle = handle_at(handles, i);
    if (handle != handle_at(handles_now, i)) take_request(handle, &unused);
  }
}

INLINE struct outcome outcome_of(const struct call *call, enum form form, int count) {
  if (form == ANY) return (struct outcome){1, pointer_argument(call, 3)};
  if (form != SOME) return (struct outcome){count, NULL};
  return (struct outcome){*(int *)pointer_argument(call, 3), pointer_argument(call, 4)};
}

// For so few bytes, a call of memcpy would be much of the cost of a failed poll.
INLINE void copy_few_handles(void *to, const void *from, size_t bytes) {
  if (bytes < 8) {
    memcpy(to, from, 4);
    return;
  }
  memcpy(to, from, 8);
  memcpy((char *)to + bytes - 8, (const char *)from + bytes - 8, 8);
  if (bytes > 16) memcpy((char *)to + 8, (const char *)from + 8, 16);
}

// Has a count of 0 if there is nothing to look at, or no memory.
INLINE struct batch save_batch(const void *handles, int count, struct small_room *small) {
  size_t bytes = (size_t)count * abi.handle_bytes;
  if (unlikely(!handles || count <= 0)) return (struct batch){0};
  if (likely(count <= FEW)) {
    copy_few_handles(small->handles, handles, bytes);
    return (struct batch){count, small->handles, small->finished, (char *)small->statuses, 0};
  }
  struct operation *finished = scratch((size_t)count * (sizeof *small / FEW));
  if (!finished) return (struct batch){0};
  struct status *statuses = (struct status *)(finished + count);
  return (struct batch){count, memcpy(statuses + count, handles, bytes), finished, (char *)statuses,
                        0};
}

// A loop may test an empty list between its other polls, and is a polling loop all the same.
static int test_nothing(struct call *call) {
  struct timer timer = {0};
  if (poll_is_timed()) timer = enter_poll(call, NOBODY);
  int result = forward(call);
  poll_failed(call, &timer);
  return result;
}

INLINE int complete(struct call *call, enum form form, bool tests) {
  unsigned arity = call->function->arity;
  const void *handles = pointer_argument(call, form == ONE ? 1 : 2);
  int count = form == ONE ? 1 : int_argument(call, 1);
  struct small_room small;
  struct batch batch = save_batch(handles, count, &small);
  if (unlikely(!batch.count)) return tests ? test_nothing(call) : on_other(call);
  batch.statuses = demand_status(call, arity, batch.statuses);
  batch.newest = newest_request();

  struct timer timer = {0};
  if (!tests) {
    timer = enter(call, awaited_by(handles, count));
  } else if (unlikely(poll_is_timed())) {
    timer = enter_poll(call, awaited_by(handles, count));
  }
  int result = forward(call);
  uint64_t ns = tests ? 0 : leave(&timer);

  if (unlikely(result != 0)) {
    if (tests) poll_succeeded(site_of(call), timer, 0);
    forget_freed(batch.handles, count, handles);
  } else if (!tests) {
    settle_wait(&batch, outcome_of(call, form, count), ns);
  } else if (likely(*(int *)pointer_argument(call, form == SOME ? 3 : arity - 1) == 0)) {
    poll_failed(call, &timer);
  } else {
    settle_test(call, &timer, &batch, outcome_of(call, form, count));
  }
  return result;
}

int on_wait(struct call *call) { return complete(call, ONE, false); }
int on_wait_all(struct call *call) { return complete(call, ALL, false); }
int on_wait_any(struct call *call) { return complete(call, ANY, false); }
int on_wait_some(struct call *call) { return complete(call, SOME, false); }
int on_test(struct call *call) { return complete(call, ONE, true); }
int on_test_all(struct call *call) { return complete(call, ALL, true); }
int on_test_any(struct call *call) { return complete(call, ANY, true); }
int on_test_some(struct call *call) { return complete(call, SOME, true); }

// The application will not see this operation finish. A receive's size then stays unknown.
int on_request_free(struct call *call) {
  const void *handle = pointer_argument(call, 1);
  struct operation operation;
  bool under_way = handle && take_request(handle_at(handle, 0), &operation);
  struct timer timer = enter(call, NOBODY);
  int result = forward(call);
  uint64_t ns = leave(&timer);
  if (under_way && !operation.sized_by_status) book_finish(&operation, BY_WAIT, ns, ns);
  return result;
}
