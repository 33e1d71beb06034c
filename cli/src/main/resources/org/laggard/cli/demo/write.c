// The ranks write one file together. With the argument "buffered", collective buffering sends all
// data through one rank, and every rank takes as long as the slowest.
#include <string.h>

#include "demo.h"

enum { BYTES = 32 << 20, WRITES = 4 };

int main(int argc, char **argv) {
  start();
  bool buffered = argc > 1 && strcmp(argv[1], "buffered") == 0;
  MPI_Info hints;
  MPI_Info_create(&hints);
  MPI_Info_set(hints, "romio_cb_write", buffered ? "enable" : "disable");
  MPI_File file;
  int mode = MPI_MODE_CREATE | MPI_MODE_WRONLY | MPI_MODE_DELETE_ON_CLOSE;
  if (MPI_File_open(MPI_COMM_WORLD, "output", mode, hints, &file) != MPI_SUCCESS) {
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  static char block[BYTES];
  memset(block, rank, sizeof block);
  for (int round = 0; round < WRITES; round++) {
    work(0.5);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_File_write_at_all(file, (MPI_Offset)rank * BYTES, block, BYTES, MPI_BYTE,
                          MPI_STATUS_IGNORE);
  }
  MPI_File_close(&file);
  MPI_Info_free(&hints);
  return MPI_Finalize();
}
