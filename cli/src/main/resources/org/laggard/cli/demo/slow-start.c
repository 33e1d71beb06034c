// Rank 1 dawdles before MPI_Init, as it would over a slow file system, and the others wait there.
#include "demo.h"

int main(void) {
  const char *given = getenv("OMPI_COMM_WORLD_RANK");
  if (!given) given = getenv("PMI_RANK");
  if (given && atoi(given) == 1) work(7);
  start();
  for (double seconds = 0; within(seconds, 30); seconds = end_step()) work(0.02);
  return MPI_Finalize();
}
