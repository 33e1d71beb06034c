// Ranks that sleep between barriers until they are killed.
#include <mpi.h>
#include <unistd.h>

static void doze(void) { usleep(50000); }

int main(int count, char **arguments) {
  MPI_Init(&count, &arguments);
  for (;;) {
    doze();
    MPI_Barrier(MPI_COMM_WORLD);
  }
}
