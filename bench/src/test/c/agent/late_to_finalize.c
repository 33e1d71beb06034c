// Rank 0 spends about a second in MPI_Finalize, waiting for rank 1.
#include <mpi.h>
#include <unistd.h>

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 1) sleep(1);
  return MPI_Finalize();
}
