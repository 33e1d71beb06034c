// After a healthy spell, the middle rank takes twice as long over each step.
#include "demo.h"

int main(void) {
  start();
  for (double seconds = 0; within(seconds, 60); seconds = end_step()) {
    work(rank == ranks / 2 && seconds > HEALTHY_SECONDS ? 0.04 : 0.02);
    shift(32768);
  }
  return MPI_Finalize();
}
