// Many transfers of 589,824 bytes, whose time looks alarming once it is summed over ranks.
#include "demo.h"

int main(void) {
  start();
  for (double seconds = 0; within(seconds, 8); seconds = end_step()) {
    work(0.02);
    shift(589824);
    shift(35512);
  }
  return MPI_Finalize();
}
