// One call on its way through the probe: its arguments, passing it on, and timing it.
#ifndef LAGGARD_CALL_H
#define LAGGARD_CALL_H

#include "probe/library.h"
#include "probe/recorder.h"
#include "probe/sites.h"
#include "probe/thread.h"

enum mode {
  BLOCKING,
  NONBLOCKING,  // its last argument receives a request
  PERSISTENT,   // likewise, but the operation waits for MPI_Start
  SPLIT,        // a collective read or write that a second call ends
};

// How the count and type of a collective describe this rank's data. If `buffer` is MPI_IN_PLACE,
// `other_count` and `other_type` do so instead.
enum layout {
  NO_DATA,
  ONE_BLOCK,
  OWN_VARIED_BLOCK,  // one block; in place, its count is this rank's entry in an array
  BLOCK_FOR_EACH,
  VARIED_FOR_EACH,  // an array of counts
  TYPED_FOR_EACH,   // arrays of counts and of types
};

// Whom the blocks of a collective are for.
enum audience { ALL_PEERS, OWN_GROUP, NEIGHBOURS };

// What a call creates or frees.
enum object_kind { A_COMMUNICATOR, A_WINDOW, A_FILE };

// One line of calls.def. It holds no pointer, so loading the library relocates nothing for it.
struct function {
  char profiling_name[40];  // PMPI_..., and from its second letter the plain name
  uint8_t arity;
  bool large;  // its counts are MPI_Count
  uint8_t mode;
  uint8_t kind;
  uint8_t layout;
  uint8_t audience;
  uint8_t object;
  bool joins;  // what it creates spans groups that call it with different communicators
  // Places of arguments, counted from 1; 0 if there is none.
  uint8_t comm, win, file;
  uint8_t buffer, count, type, peer, root, flag, created;
  uint8_t other_count, other_type, other_peer;
};

enum entry { PLAIN_ENTRY, PROFILING_ENTRY };

// What is learnt of a function at run time.
struct binding {
  mpi_function next[2];  // by enum entry
  struct function_sites sites;
};

struct call {
  const struct function *function;
  struct binding *binding;
  mpi_function next;
  word *arguments;
  struct origin origin;
};

// A call being timed.
struct timer {
  uint64_t entered_ns;
  int64_t mpi_ns;  // the thread's total before it
  const struct site *site;
};

// What a call waits for, as the agent is shown it.
struct awaited {
  int peer;
  uint64_t communicator;
  uint64_t sequence;
};

#define NOBODY ((struct awaited){.peer = NO_RANK})

typedef int handler(struct call *call);

INLINE word argument(const struct call *call, unsigned place) { return call->arguments[place - 1]; }

INLINE void *pointer_argument(const struct call *call, unsigned place) {
  return (void *)argument(call, place);
}

// The upper half of a register that carries an int is undefined.
INLINE int int_argument(const struct call *call, unsigned place) {
  return (int)argument(call, place);
}

INLINE word handle_argument(const struct call *call, unsigned place) {
  return argument(call, place) & abi.handle_mask;
}

INLINE int64_t count_argument(const struct call *call, unsigned place) {
  return call->function->large ? (int64_t)argument(call, place) : int_argument(call, place);
}

INLINE uint64_t bytes_argument(const struct call *call, unsigned count, unsigned type) {
  return bytes_of(count_argument(call, count), handle_argument(call, type));
}

// Where the status goes, which is to `own` if the application does not want it.
INLINE void *demand_status(struct call *call, unsigned place, void *own) {
  if (argument(call, place) == abi.status_ignore) call->arguments[place - 1] = (word)own;
  return pointer_argument(call, place);
}

// Passes the call on. In a FAST wrapper this folds into one indirect call.
static inline int forward(const struct call *call) {
  const word *a = call->arguments;
  switch (call->function->arity) {
    case 0:
      return call->next();
    case 1:
      return call->next(a[0]);
    case 2:
      return call->next(a[0], a[1]);
    case 3:
      return call->next(a[0], a[1], a[2]);
    case 4:
      return call->next(a[0], a[1], a[2], a[3]);
    case 5:
      return call->next(a[0], a[1], a[2], a[3], a[4]);
    case 6:
      return call->next(a[0], a[1], a[2], a[3], a[4], a[5]);
    case 7:
      return call->next(a[0], a[1], a[2], a[3], a[4], a[5], a[6]);
    case 8:
      return call->next(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
    case 9:
      return call->next(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8]);
    case 10:
      return call->next(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9]);
    case 11:
      return call->next(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10]);
    case 12:
      return call->next(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11]);
    default:
      return call->next(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11],
                        a[12]);
  }
}

// MPI calls itself, and other tools call PMPI, while a wrapper is on the stack. A flag would stay
// set for ever once an error handler had thrown or jumped out of one. So the outermost wrapper
// leaves a mark in its frame, which counts only while it is intact and above the current frame.
INLINE bool is_nested(void) {
  const volatile word *mark = self.outer_mark;
  return (word)mark > (word)__builtin_dwarf_cfa() && *mark == ~(word)mark;
}

INLINE int as_outermost(struct call *call, handler *handle) {
  volatile word mark = ~(word)&mark;
  self.outer_mark = &mark;
  int result = handle(call);
  self.outer_mark = NULL;
  return result;
}

// Lets `handle` record the call if it is the application's own, and else only passes it on.
INLINE int record(struct call *call, handler *handle) {
  if (unlikely(!OBSERVE(recorder.recording) || is_nested())) return forward(call);
  return as_outermost(call, handle);
}

INLINE struct call_row *row_of(const struct call *call) {
  struct function_sites *known = &call->binding->sites;
  struct call_row *row = OBSERVE(known->unlisted.row);
  return likely(row) ? row : add_call_row(known, call->function->profiling_name + 1);
}

INLINE const struct site *site_of(const struct call *call) {
  return find_site(&call->binding->sites, call->origin, call->function->profiling_name + 1);
}

// Shows the call as in progress from `now`.
INLINE struct timer enter_at(const struct site *site, struct awaited awaited, uint64_t now) {
  struct thread_row *thread = self.row;
  struct timer timer = {now, thread->mpi_clock >> 1, site};
  if (unlikely(thread->mpi_clock & 1)) timer.mpi_ns += (int64_t)thread->entered_ns;  // never left
  thread->entered_ns = now;
  thread->call = site->call;
  thread->site = site->index;
  thread->peer = awaited.peer;
  thread->communicator = awaited.communicator;
  thread->sequence = awaited.sequence;
  PUBLISH(thread->mpi_clock, (timer.mpi_ns - (int64_t)now) * 2 + 1);
  return timer;
}

// Counts the call, and returns how long it took.
INLINE uint64_t leave(const struct timer *timer) {
  uint64_t ns = now_ns() - timer->entered_ns;
  if (unlikely((int64_t)ns < 0)) ns = 0;  // moved to a core whose counter lags
  PUBLISH(self.row->mpi_clock, (timer->mpi_ns + (int64_t)ns) * 2);
  const struct site *site = timer->site;
  if (unlikely(recorder.threaded)) {
    __atomic_fetch_add(&site->row->count, 1, __ATOMIC_RELAXED);
    __atomic_fetch_add(&site->row->ns, ns, __ATOMIC_RELAXED);
    __atomic_fetch_add(site->ns, ns, __ATOMIC_RELAXED);
  } else {
    site->row->count++;
    site->row->ns += ns;
    *site->ns += ns;
  }
  return ns;
}

#endif
