// Every rank works as long as the others, then passes its halo on.
#include "demo.h"

int main(void) {
  start();
  for (double seconds = 0; within(seconds, 15); seconds = end_step()) {
    work(0.02);
    shift(32768);
  }
  return MPI_Finalize();
}
