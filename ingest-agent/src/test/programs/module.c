// A module that starts and ends the MPI it is linked with. With -DSERIAL that is MUMPS's stand-in.
#include <stdio.h>

#ifdef SERIAL
int MPI_Init(int *argc, char ***argv), MPI_Comm_rank(int comm, int *rank), MPI_Finalize(void);
#define MPI_COMM_WORLD 0
#else
#include <mpi.h>
#endif

int run(void) {
  int rank = -1, status = MPI_Init(NULL, NULL);
  status |= MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#ifndef SERIAL
  status |= MPI_Barrier(MPI_COMM_WORLD);
#endif
  printf("rank %d\n", rank);
  return status | MPI_Finalize() | fflush(stdout);
}

#ifdef PROGRAM
int main(void) { return run(); }
#endif
