// After a healthy spell, the middle rank takes twice as long over each step.
#include "demo.h"

static void rebuild_grid(void) {
  volatile long cells = 0;
  for (double until = MPI_Wtime() + 0.02; MPI_Wtime() < until;) {
    while (++cells % 100000 != 0) continue;
  }
}

int main(void) {
  start();
  for (double seconds = 0; within(seconds, 60); seconds = end_step()) {
    work(0.02);
    if (rank == ranks / 2 && seconds > HEALTHY_SECONDS) rebuild_grid();
    shift(32768);
  }
  return MPI_Finalize();
}
