// A failed poll costs less than two readings of the clock, so where polls come thick and fast only
// some are timed. The span from one timed poll to the next is a window. Its untimed polls are taken
// to cost what the timed one did, and the rest of it is gaps: the application's own code.
//
// Polls are always time in MPI. Gaps are too once they prove to be a loop that only waits: 4,096
// failed polls, or a millisecond of them, with under a microsecond on the CPU between each. A
// shorter run may be real work in tiny steps. Work in such steps that never stops polling cannot
// be told from waiting. A doze, which is a sleep of over half a millisecond, may be work on a GPU,
// so dozes are only summed until they have gone on for a second.
#include "probe/polling.h"

#include <time.h>

enum {
  CLOSE_GAP_NS = 1000,
  LOOP_POLLS = 4096,
  LOOP_NS = 1000000,
  MOST_UNTIMED = 127,
  LONGEST_UNTIMED_NS = 16000,  // polls slower than this are all timed
  SHORTEST_NAP_NS = 40000,     // the kernel's timer slack makes any sleep longer
  LONGEST_NAP_NS = 500000,
  LONGEST_DOZE_NS = 11000000,
  DOZING_LOOP_NS = 1000000000,
  NAP_OVERHEAD_NS = 25000,  // CPU time of going to sleep and waking
  GAPS_BETWEEN_NAP_CHECKS = 64,
};

static void book_waiting(uint64_t ns) {
  PUBLISH(self.row->mpi_clock, self.row->mpi_clock + (int64_t)ns * 2);
  self.polling.waited_ns += ns;
  add_to_call(&self.polling.site->row->ns, ns);
  add_to_call(self.polling.site->ns, ns);
}

static void book_polling(uint64_t ns) {
  book_waiting(ns);
  self.row->polling_ns += ns;
}

// How long this thread has been off the CPU since the last call; 0 at the first. A system call.
static uint64_t take_off_cpu_ns(void) {
  struct timespec cpu;
  if (clock_gettime(CLOCK_THREAD_CPUTIME_ID, &cpu) != 0) return 0;
  uint64_t before = self.polling.off_cpu_mark_ns;
  self.polling.off_cpu_mark_ns =
      now_ns() - (uint64_t)cpu.tv_sec * 1000000000 - (uint64_t)cpu.tv_nsec;
  int64_t since = (int64_t)(self.polling.off_cpu_mark_ns - before);
  return before && since > 0 ? (uint64_t)since : 0;
}

// Whether a gap too long to be close was spent napping or, in a loop, waiting for a core.
static bool was_idle(struct polling *run, uint64_t gaps_ns, uint64_t allowed_ns, bool doze) {
  bool nap_sized =
      gaps_ns >= SHORTEST_NAP_NS && gaps_ns <= (doze ? LONGEST_DOZE_NS : LONGEST_NAP_NS);
  if (!run->in_loop && (!nap_sized || run->gaps_until_nap_check > 0)) {
    run->gaps_until_nap_check -= run->gaps_until_nap_check > 0;
    run->off_cpu_mark_ns = 0;
    return false;
  }
  bool marked = run->off_cpu_mark_ns != 0, slept = run->sleeps;
  // An interpreter, with its caches gone cold, takes longer to wake.
  uint64_t waking_ns = NAP_OVERHEAD_NS + least(gaps_ns / 4, LONGEST_NAP_NS);
  run->sleeps = excess(gaps_ns, take_off_cpu_ns()) <= allowed_ns + waking_ns && marked;
  if (marked && !run->sleeps && !slept) run->gaps_until_nap_check = GAPS_BETWEEN_NAP_CHECKS;
  return run->sleeps;
}

static void restart_loop(struct polling *run, uint64_t now) {
  if (run->in_loop) PUBLISH(self.row->polling_since_ns, 0);
  run->in_loop = false;
  run->loop_start_ns = now;
  run->loop_polls = 0;
  run->unbooked_gaps_ns = run->unbooked_dozes_ns = 0;
}

static void begin_loop(struct polling *run) {
  run->in_loop = true;
  take_off_cpu_ns();
  PUBLISH(self.row->polling_since_ns, run->loop_start_ns);
}

// Dozing frees the core, so it is waiting but no polling time.
static void extend_dozing(struct polling *run, uint64_t doze_ns, uint64_t now) {
  run->unbooked_dozes_ns += doze_ns;
  if (!run->in_loop) {
    self.row->dozed_ns += doze_ns;
    if (excess(now, run->loop_start_ns) < DOZING_LOOP_NS) return;
    begin_loop(run);
  }
  book_waiting(run->unbooked_dozes_ns);
  run->unbooked_dozes_ns = 0;
}

static void extend_loop(struct polling *run, uint64_t polls, uint64_t gaps_ns, uint64_t now) {
  run->loop_polls += polls;
  run->unbooked_gaps_ns += gaps_ns;
  if (!run->in_loop) {
    if (run->loop_polls < LOOP_POLLS && excess(now, run->loop_start_ns) < LOOP_NS) return;
    begin_loop(run);
  }
  book_polling(run->unbooked_gaps_ns);
  run->unbooked_gaps_ns = 0;
}

// Books the window that ends `now`, but for `last_poll_ns` at its end.
static void close_window(uint64_t now, uint64_t last_poll_ns) {
  struct polling *run = &self.polling;
  uint64_t untimed = run->untimed_planned - run->untimed_left;
  uint64_t window_ns = excess(now, run->window_start_ns);
  uint64_t polls_ns = least(window_ns, untimed * run->poll_cost_ns + last_poll_ns);
  uint64_t gaps_ns = window_ns - polls_ns, allowed_ns = (untimed + 1) * CLOSE_GAP_NS;
  book_polling(polls_ns);
  bool close = gaps_ns <= allowed_ns;
  // After polls in close succession, a long gap is a wait for a core.
  bool doze = !close && gaps_ns > LONGEST_NAP_NS && run->close_polls == 0;
  run->close_polls = close ? run->close_polls + untimed + 1 : 0;
  if (!close && !was_idle(run, gaps_ns, allowed_ns, doze)) {
    restart_loop(run, now);
  } else if (doze) {
    extend_dozing(run, gaps_ns, now);
  } else {
    extend_loop(run, untimed + 1, gaps_ns, now);
  }
  run->untimed_planned = run->untimed_left = 0;
}

static uint64_t end_run(void) {
  struct polling *run = &self.polling;
  uint64_t waited_ns = run->waited_ns;
  restart_loop(run, 0);
  run->site = NULL;
  run->waited_ns = 0;
  run->off_cpu_mark_ns = 0;
  return waited_ns;
}

OUT_OF_LINE void abandon_polling(uint64_t now) {
  if (self.polling.untimed_planned || self.polling.in_loop) close_window(now, 0);
  end_run();
}

OUT_OF_LINE struct timer enter_poll_at(const struct site *site, struct awaited awaited) {
  uint64_t now = fresh_now_ns();
  if (self.polling.site) {
    close_window(now, 0);
  } else {
    self.polling.loop_start_ns = now;
  }
  return enter_at(site, awaited, now);
}

OUT_OF_LINE void timed_poll_failed(struct timer timer) {
  struct polling *run = &self.polling;
  uint64_t ns = leave(&timer);
  self.row->polling_ns += ns;
  run->waited_ns += ns;
  // A thread that is known to sleep between polls has its first gap checked too.
  if (!run->site && run->sleeps && run->close_polls == 0) take_off_cpu_ns();
  run->site = timer.site;
  run->window_start_ns = timer.entered_ns + ns;
  run->poll_cost_ns = excess(ns, clock_cost_ns);
  // The longer polls have followed each other closely, the more of them go untimed.
  uint64_t untimed = least(run->close_polls / 4, MOST_UNTIMED);
  if (untimed * ns > LONGEST_UNTIMED_NS) untimed = LONGEST_UNTIMED_NS / ns;
  run->untimed_planned = run->untimed_left = (uint32_t)untimed;
}

OUT_OF_LINE uint64_t poll_succeeded(const struct site *site, struct timer timer, uint64_t bytes) {
  if (timer.site) {
    uint64_t ns = leave(&timer);
    return end_run() + ns;
  }
  self.polling.site = site;
  add_to_call(&self.polling.site->row->count, 1);
  // Its start was not seen. It may have copied the message, at a gigabyte a second at worst.
  close_window(now_ns(), self.polling.poll_cost_ns + bytes);
  return end_run();
}
