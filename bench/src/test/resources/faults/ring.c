/* ring DIRECTORY: swaps messages with both neighbours until DIRECTORY/stop exists. */
#include <mpi.h>
#include <unistd.h>

enum { MESSAGE_BYTES = 200000, WORK_MICROSECONDS = 30000 };

/* Open MPI calls this while it waits: nap, and leave the cores to the parts under test. */
int sched_yield(void) { return usleep(500); }

int main(int argc, char **argv) {
  if (argc != 2 || chdir(argv[1]) != 0) return 2;
  static char sent[MESSAGE_BYTES], received[2][MESSAGE_BYTES];
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (int stop = 0; !stop;) {
    usleep(WORK_MICROSECONDS);
    MPI_Request requests[4];
    MPI_Status statuses[4];
    for (int side = 0; side < 2; side++) {
      int peer = (rank + (side ? 1 : ranks - 1)) % ranks;
      MPI_Irecv(received[side], MESSAGE_BYTES, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &requests[side]);
      MPI_Isend(sent, MESSAGE_BYTES, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &requests[2 + side]);
    }
    MPI_Waitall(4, requests, statuses);
    int seen = access("stop", F_OK) == 0;
    MPI_Allreduce(&seen, &stop, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  }
  return MPI_Finalize();
}
