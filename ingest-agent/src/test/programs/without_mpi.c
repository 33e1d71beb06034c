// Looks for MPI in the two usual ways, and fails if it believes that there is one to use.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stddef.h>

__attribute__((weak)) int MPI_Init(int *argc, char ***argv);

int main(void) {
  int (*initialized)(int *) = (int (*)(int *))dlsym(RTLD_DEFAULT, "MPI_Initialized");
  int running = initialized != NULL;
  if (initialized) initialized(&running);
  return MPI_Init || running;
}
