// A message goes round a ring. Its receives complete by MPI_Recv at first, then by MPI_Wait, and
// from then on by a loop of MPI_Test.
#define KEEP_SPINNING
#include "demo.h"

enum { BYTES = 256 << 10 };

static char message[BYTES];

static void receive(double seconds) {
  if (seconds < HEALTHY_SECONDS / 2) {
    MPI_Recv(message, BYTES, MPI_BYTE, left(), 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return;
  }
  MPI_Request request;
  MPI_Irecv(message, BYTES, MPI_BYTE, left(), 0, MPI_COMM_WORLD, &request);
  if (seconds < HEALTHY_SECONDS) {
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return;
  }
  for (int done = 0; !done;) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
}

int main(void) {
  start();
  for (double seconds = 0; within(seconds, 60); seconds = end_step()) {
    for (int lap = 0; lap < 5; lap++) {
      if (rank != 0) receive(seconds);
      work(0.012);
      MPI_Send(message, BYTES, MPI_BYTE, right(), 0, MPI_COMM_WORLD);
      if (rank == 0) receive(seconds);
    }
  }
  return MPI_Finalize();
}
