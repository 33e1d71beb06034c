// A library that works with MPI or without, and tells which by weak references. Its `run` can be
// called as a module's, or by the `main` that -DPROGRAM adds.
#include <stdio.h>

#define WEAK __attribute__((weak))
WEAK int MPI_Initialized(int *), MPI_Finalized(int *);
WEAK int MPI_Init(int *, char ***);
WEAK int MPI_Barrier(int);
WEAK int PMPI_Send(void);
WEAK int MPI_Get_version(int *, int *);  // not one that the probe wraps

static int (*volatile table[])(int) = {MPI_Barrier};

__attribute__((constructor)) static void at_load(void) {
  printf("at load: %s\n", PMPI_Send ? "MPI" : "none");
}

int run(void) {
  int first = 0, second = 0;
  if (MPI_Initialized && MPI_Finalized) {
    MPI_Initialized(&first);
    MPI_Finalized(&second);
  }
  if (MPI_Init) MPI_Get_version(&first, &second);
  printf("version %d, %s\n", first, table[0] ? "a barrier" : "no barrier");
  return fflush(stdout);
}

#ifdef PROGRAM
int main(void) { return run(); }
#endif
