/* steady DIRECTORY: takes steps until DIRECTORY/stop exists, then prints how many and a checksum.
 * A rank takes three times as long while DIRECTORY/slow.RANK exists. Work is sleep, so that the job
 * is healthy on a machine with fewer cores than ranks. */
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

enum { MESSAGE_BYTES = 1024, WORK_MICROSECONDS = 40000 };

/* Open MPI calls this while it waits: nap, and leave the cores to the parts under test. */
int sched_yield(void) { return usleep(500); }

int main(int argc, char **argv) {
  if (argc != 2 || chdir(argv[1]) != 0) return 2;
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  char slow[32];
  snprintf(slow, sizeof slow, "slow.%d", rank);
  long steps = 0, checksum = 0, totals[2] = {0, 0};
  while (totals[0] == 0) {
    usleep(WORK_MICROSECONDS * (access(slow, F_OK) == 0 ? 3 : 1));
    char sent[MESSAGE_BYTES] = {(char)rank}, received[MESSAGE_BYTES];
    MPI_Request request;
    MPI_Irecv(received, MESSAGE_BYTES, MPI_BYTE, (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD,
              &request);
    MPI_Send(sent, MESSAGE_BYTES, MPI_BYTE, (rank + 1) % ranks, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    long mine[2] = {access("stop", F_OK) == 0, received[0]};
    MPI_Allreduce(mine, totals, 2, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    checksum += totals[1];
    steps++;
  }
  if (rank == 0) printf("%ld %ld\n", steps, checksum);
  return MPI_Finalize();
}
