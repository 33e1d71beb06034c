// Preloaded, this makes a process's main thread SLOWDOWN_FACTOR times slower, as a slower processor
// would: a timer's signal burns a share of every period. Signal SIGRTMIN+10 switches that on, and
// SIGRTMIN+11 off. While it is off, nothing here runs.
#define _GNU_SOURCE
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define ON (SIGRTMIN + 10)
#define OFF (SIGRTMIN + 11)
#define TICK (SIGRTMIN + 12)

// No longer than a usual step of an application, and long against the cost of a signal.
static const long PERIOD_NS = 4000000;

static timer_t timer;
static long burn_ns;

static long now_ns(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000L + time.tv_nsec;
}

// Counted from when the timer was due, so that the signal's delivery is part of the share.
static void planted_slowdown(void) {
  for (long until = now_ns() / PERIOD_NS * PERIOD_NS + burn_ns; now_ns() < until;) {
    for (volatile int turn = 0; turn < 1000; turn++) {
    }
  }
}

static void on_signal(int number) {
  // The interrupted code may be about to read it.
  int its_errno = errno;
  if (number == TICK) {
    planted_slowdown();
  } else {
    // The first instant is long past, so the ticks fall on whole periods of the clock.
    struct timespec period = {0, number == ON ? PERIOD_NS : 0};
    timer_settime(timer, TIMER_ABSTIME, &(struct itimerspec){period, period}, NULL);
  }
  errno = its_errno;
}

__attribute__((constructor)) static void set_up(void) {
  const char *factor = getenv("SLOWDOWN_FACTOR");
  if (!factor) return;
  burn_ns = (long)((double)PERIOD_NS * (1 - 1 / atof(factor)));
  struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
  struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = TICK};
  event._sigev_un._tid = gettid();
  if (sigaction(ON, &action, NULL) || sigaction(OFF, &action, NULL) ||
      sigaction(TICK, &action, NULL) || timer_create(CLOCK_MONOTONIC, &event, &timer)) {
    abort();
  }
}
