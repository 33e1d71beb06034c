// Runs until the file named by its argument exists, starting a program in each step as jobs do.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank, stop = 0, failures = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  while (!stop) {
    stop = access(argv[1], F_OK) == 0;
    MPI_Allreduce(MPI_IN_PLACE, &stop, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    failures += system("sleep 0.1") != 0;
  }
  if (rank == 0) printf("%d failures\n", failures);
  return MPI_Finalize();
}
