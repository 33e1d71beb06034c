// Picks a function by weak reference, as mpi4py does with those of MPI 4, and by its name.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>

#pragma weak MPI_Send_c
#if MPI_VERSION < 4
int MPI_Send_c(const void *, MPI_Count, MPI_Datatype, int, int, MPI_Comm);
#endif

int run(void) {
  puts(MPI_Send_c ? "large counts" : "small counts");
  puts(dlsym(RTLD_DEFAULT, "MPI_Recv_c") ? "large counts" : "small counts");
  return MPI_Init(NULL, NULL) | MPI_Finalize() | fflush(stdout);
}

#ifdef PROGRAM
int main(void) { return run(); }
#endif
