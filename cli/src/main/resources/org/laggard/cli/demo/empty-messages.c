// Receives from any source into a large buffer, with no status. One message in ten is empty.
#include "demo.h"

int main(void) {
  start();
  static char out[24000], in[1 << 20];
  for (double seconds = 0; within(seconds, 8); seconds = end_step()) {
    work(0.02);
    for (int message = 0; message < 10; message++) {
      MPI_Request request;
      MPI_Irecv(in, sizeof in, MPI_BYTE, MPI_ANY_SOURCE, message, MPI_COMM_WORLD, &request);
      MPI_Send(out, message == 0 ? 0 : sizeof out, MPI_BYTE, right(), message, MPI_COMM_WORLD);
      MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
  }
  return MPI_Finalize();
}
