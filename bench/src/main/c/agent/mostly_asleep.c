// mostly_asleep SECONDS: ranks that fill their tables as an application would, with many calls and
// message sizes, and then only send a little each second. So many of them fit on few cores.
// Every rank makes exactly 20 + SECONDS calls of MPI_Sendrecv.
#include <mpi.h>
#include <stdlib.h>
#include <unistd.h>

enum { SIZES = 20 };

static char out[1 << SIZES], in[1 << SIZES];

// Waiting ranks call this, and a nap leaves the core to those that have work.
int sched_yield(void) { return usleep(2000); }

static void pass_on(int bytes, int next, int previous) {
  MPI_Sendrecv(out, bytes, MPI_BYTE, next, 0, in, bytes, MPI_BYTE, previous, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int next = (rank + 1) % size, previous = (rank + size - 1) % size;
  for (int bytes = 1; bytes < 1 << SIZES; bytes *= 2) {
    MPI_Request requests[2];
    MPI_Status statuses[2];
    pass_on(bytes, next, previous);
    MPI_Irecv(in, bytes, MPI_BYTE, next, 1, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(out, bytes, MPI_BYTE, previous, 1, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, statuses);
    if (bytes <= 1024) {
      MPI_Bcast(out, bytes, MPI_BYTE, 0, MPI_COMM_WORLD);
      MPI_Allreduce(out, in, bytes, MPI_BYTE, MPI_BOR, MPI_COMM_WORLD);
    }
  }
  MPI_Barrier(MPI_COMM_WORLD);
  for (int left = argc > 1 ? atoi(argv[1]) : 0; left > 0; left--) {
    sleep(1);
    pass_on(8, next, previous);
  }
  return MPI_Finalize();
}
