/* uneven [STEPS]: rank 1 takes three times as long over each step of 0.1 s as the others. */
#include <mpi.h>
#include <stdlib.h>
#include <unistd.h>

/* Open MPI calls this while it waits: nap, and leave the cores to the parts under test. */
int sched_yield(void) { return usleep(500); }

__attribute__((noinline)) static void refine_mesh(void) {
  if (usleep(66000) != 0) abort();
}

int main(int argc, char **argv) {
  int rank, steps = argc > 1 ? atoi(argv[1]) : 400;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int step = 0; step < steps; step++) {
    usleep(33000);
    if (rank == 1) refine_mesh();
    MPI_Barrier(MPI_COMM_WORLD);
  }
  return MPI_Finalize();
}
