// What the demo's MPI programs share. Their work is a sleep, so that they behave alike on any
// number of cores.
#ifndef LAGGARD_DEMO_H
#define LAGGARD_DEMO_H

#include <mpi.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

// Long enough for laggard to learn how the job behaves when it is well.
#define HEALTHY_SECONDS 8.0

static int rank;
static int ranks;
static double start_seconds;

static inline void work(double seconds) {
  struct timespec span = {(time_t)seconds, (long)((seconds - (time_t)seconds) * 1e9)};
  nanosleep(&span, NULL);
}

#ifndef KEEP_SPINNING
// Open MPI yields while it waits. Napping there leaves the cores to the ranks that have work.
int sched_yield(void) {
  work(100e-6);
  return 0;
}
#endif

static inline void start(void) {
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  start_seconds = MPI_Wtime();
}

// Ends a step. All ranks get rank 0's seconds since the start, or a negative number once the demo
// has seen enough and left a file named "stop".
static inline double end_step(void) {
  double seconds = 0;
  if (rank == 0) seconds = access("stop", F_OK) == 0 ? -1 : MPI_Wtime() - start_seconds;
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return seconds;
}

static inline bool within(double seconds, double limit_seconds) {
  return seconds >= 0 && seconds < limit_seconds;
}

static inline int right(void) { return (rank + 1) % ranks; }

static inline int left(void) { return (rank + ranks - 1) % ranks; }

static inline void shift(int bytes) {
  static char out[1 << 20], in[1 << 20];
  MPI_Sendrecv(out, bytes, MPI_BYTE, right(), 0, in, sizeof in, MPI_BYTE, left(), 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
}

#endif
