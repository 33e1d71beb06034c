// Picks a function by weak reference, as mpi4py does with those of MPI 4.
#include <mpi.h>
#include <stdio.h>

#pragma weak MPI_Send_c
#if MPI_VERSION < 4
int MPI_Send_c(const void *, MPI_Count, MPI_Datatype, int, int, MPI_Comm);
#endif

int main(void) {
  MPI_Init(NULL, NULL);
  puts(MPI_Send_c ? "large counts" : "small counts");
  return MPI_Finalize();
}
