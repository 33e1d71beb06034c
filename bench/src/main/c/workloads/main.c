// Build: mpicc -fopenmp -rdynamic *.c -lm. Each file lists the options that it reads.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#include "workload.h"

int rank;
int ranks;

int main(int argc, char **argv) {
  read_options(argc, argv);
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  srand48((long)option("seed", 0) * ranks + rank);
  start_clock();
  bool known = run_pattern();
  if (!known && rank == 0) fprintf(stderr, "%s: give a known pattern=NAME\n", argv[0]);
  close_file();
  MPI_Finalize();
  return known ? 0 : 2;
}
