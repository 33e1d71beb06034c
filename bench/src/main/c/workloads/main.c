// Build: mpicc -fopenmp -rdynamic *.c -lm. Each file lists the options that it reads.
//
//   late=R late_by=S   this rank calls MPI_Init that much later
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#include "workload.h"

int rank;
int ranks;

int main(int argc, char **argv) {
  read_options(argc, argv);
  const char *launched_as = getenv("OMPI_COMM_WORLD_RANK");
  if (launched_as && option_lists("late", atoi(launched_as))) pause_for(option("late_by", 0));
  int wanted = option("listener", 0) > 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_FUNNELED;
  int provided;
  MPI_Init_thread(&argc, &argv, wanted, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  srand48((long)option("seed", 0) * ranks + rank);
  form_teams();
  start_clock();
  bool known = serve_output() || run_pattern();
  if (!known && rank == 0) fprintf(stderr, "%s: give a known pattern=NAME\n", argv[0]);
  close_file();
  dissolve_teams();
  MPI_Finalize();
  return known ? 0 : 2;
}
