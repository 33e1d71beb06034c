// What a rank does between its MPI calls.
//
//   step=S jitter=F     seconds of work in a step, and the fraction by which that scatters
//   work=spin           use the processor; by default work is a sleep, so many ranks fit few cores
//   threads=N           share the work among OpenMP threads
//   slow=R,R factor=F   these ranks work F times as long
//   recur=S             but only in every other stretch of S seconds
//   drift=F             and the factor grows F times in the course of the job
//   unequal=F           each team's steps are F times as long as those of the team before
//   substeps=N          every team but the first does its work in N times as many steps
//   rotate=S factor=F   each rank in turn does, for S seconds
//   take_turns=1 factor=F   each rank in turn does, for one step
//   phase=S factor=F    all ranks do, in every other stretch of S seconds
//   checkpoint=S every=S   rank 0 alone is busy for that long, after each such pause
//   first=S             the pause before the first checkpoint, if it differs
//   solo=S              all ranks compute for that long, once
#define _GNU_SOURCE
#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "workload.h"

static const double NAP_SECONDS = 0.001;

void pause_for(double seconds) {
  struct timespec time = {(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)};
  while (nanosleep(&time, &time) != 0) {
  }
}

// Open MPI calls this while it waits. A nap leaves the cores to the other jobs of the scoreboard.
int sched_yield(void) {
  if (option_is("work", "spin")) return (int)syscall(SYS_sched_yield);
  pause_for(NAP_SECONDS);
  return 0;
}

static double processor_seconds(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void compute_alone(double seconds) {
  if (!option_is("work", "spin")) {
    pause_for(seconds);
    return;
  }
  for (double until = processor_seconds() + seconds; processor_seconds() < until;) {
    for (volatile int i = 0; i < 2000; i++) {
    }
  }
}

void compute(double seconds) {
#pragma omp parallel num_threads((int)option("threads", 1))
  compute_alone(seconds);
}

static bool is_slowed(double instant) {
  double since = instant - option("from", 0);
  static long step;
  if (option("take_turns", 0) > 0) return step++ % ranks == rank;
  double turn = option("rotate", 0);
  double phase = option("phase", 0);
  double stretch = option("recur", 0);
  if (stretch > 0 && (long)(since / stretch) % 2 == 1) return false;
  return option_lists("slow", rank) || (turn > 0 && (long)(since / turn) % ranks == rank) ||
         (phase > 0 && (long)(since / phase) % 2 == 0);
}

int substeps(void) { return team_number > 0 ? (int)option("substeps", 1) : 1; }

double step_seconds(void) {
  double instant = now();
  double scatter = option("jitter", 0.03) * (2 * drand48() - 1);
  double drift = pow(option("drift", 1), instant / option("seconds", 30));
  double factor = is_slowed(instant) && is_planted(instant) ? option("factor", 1) * drift : 1;
  double step = option("step", 0.05) * pow(option("unequal", 1), team_number) / substeps();
  return step * (1 + scatter) * factor;
}

void serial_sections(double agreed_instant) {
  static double next_checkpoint;
  static bool solo_done;
  if (!is_planted(agreed_instant)) return;
  if (next_checkpoint == 0) next_checkpoint = agreed_instant + option("first", option("every", 10));
  if (rank == 0 && option("checkpoint", 0) > 0 && agreed_instant >= next_checkpoint) {
    compute(option("checkpoint", 0));
    next_checkpoint = now() + option("every", 10);
  }
  if (option("solo", 0) > 0 && !solo_done) {
    solo_done = true;
    compute(option("solo", 0));
  }
}
