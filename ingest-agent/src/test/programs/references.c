#include <stdio.h>

__attribute__((weak)) int MPI_Init(int *argc, char ***argv);

int main(void) { return puts(MPI_Init ? "as the loader bound it" : "null") < 0; }
