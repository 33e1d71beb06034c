// late_rank [RANK SECONDS]: an MPI job in which that rank sleeps before it calls MPI_Init.
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
  const char *rank = getenv("PMI_RANK") ? getenv("PMI_RANK") : getenv("PMIX_RANK");
  if (argc > 2 && rank && strcmp(rank, argv[1]) == 0) sleep((unsigned)atoi(argv[2]));
  MPI_Init(&argc, &argv);
  return MPI_Finalize();
}
