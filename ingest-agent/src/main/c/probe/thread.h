// What the probe keeps for each thread that calls MPI.
#ifndef LAGGARD_THREAD_H
#define LAGGARD_THREAD_H

#include "common/rank_file.h"
#include "probe/clock.h"
#include "probe/sites.h"

// A run of failed polls. polling.c explains it.
struct polling {
  const struct site *site;  // of the last poll timed; NULL outside a run
  uint32_t untimed_left;
  uint32_t untimed_planned;
  uint64_t window_start_ns;
  uint64_t poll_cost_ns;
  uint64_t waited_ns;    // booked since the run began
  uint64_t close_polls;  // since the last long gap, over all runs
  uint64_t loop_start_ns;
  uint64_t loop_polls;
  uint64_t unbooked_gaps_ns;
  uint64_t unbooked_dozes_ns;
  bool in_loop;
  bool sleeps;  // in the latest gap that was checked
  uint32_t gaps_until_nap_check;
  uint64_t off_cpu_mark_ns;  // the monotonic clock less the thread's CPU clock; 0 if not taken
};

struct thread {
  volatile word *outer_mark;  // in the frame of the wrapper that this thread is in, else NULL
  struct thread_row *row;
  uint64_t clock_offset_ns;
  uint64_t refreshed_ns;
  void *scratch;
  size_t scratch_bytes;
  struct polling polling;
  struct thread_row unlisted_row;  // for a thread that found the file's rows taken
};

INTERNAL _Thread_local struct thread self;

// Once, before recording starts.
void prepare_threads(void);

uint64_t refresh_thread(void);
void *grow_scratch(size_t bytes);

INLINE uint64_t now_ns(void) { return read_clock(self.clock_offset_ns); }

// The time at the start of a call. A thread gets its row here, and its clock is set.
INLINE uint64_t fresh_now_ns(void) {
  uint64_t now = now_ns();
  return likely(now - self.refreshed_ns < 1000000000) ? now : refresh_thread();
}

// Memory that lasts until this thread's next call. NULL if there is none.
INLINE void *scratch(size_t bytes) {
  return likely(bytes <= self.scratch_bytes) ? self.scratch : grow_scratch(bytes);
}

#endif
