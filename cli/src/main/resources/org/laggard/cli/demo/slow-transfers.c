// After a healthy spell, the same bytes are gathered one at a time from scattered memory. That
// slows every transfer under any MPI, where throttling a link would need root.
#include "demo.h"

enum { BYTES = 1 << 20, STRIDE = 16 };

int main(void) {
  start();
  static char out[BYTES * STRIDE], in[BYTES * STRIDE];
  MPI_Datatype packed, scattered;
  MPI_Type_contiguous(BYTES, MPI_BYTE, &packed);
  MPI_Type_vector(BYTES, 1, STRIDE, MPI_BYTE, &scattered);
  MPI_Type_commit(&packed);
  MPI_Type_commit(&scattered);
  for (double seconds = 0; within(seconds, 60); seconds = end_step()) {
    work(0.04);
    MPI_Datatype type = seconds > HEALTHY_SECONDS ? scattered : packed;
    MPI_Sendrecv(out, 1, type, right(), 0, in, 1, type, left(), 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
  }
  MPI_Type_free(&packed);
  MPI_Type_free(&scattered);
  return MPI_Finalize();
}
