// MPI-IO to a file system of a chosen speed: the library's own writes are held up in proportion to
// their size.
//
//   disk=S          seconds that a rank's write takes
//   slow_disk=F     all writes take F times as long, or with `on=R,R` those of these ranks
//   uneven=F        every other rank's write takes F times as long, where F is below 1
//   collective=1    write with MPI_File_write_at_all
#define _GNU_SOURCE
#include <mpi.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "workload.h"

static MPI_File file = MPI_FILE_NULL;
static double seconds_per_byte;

static ssize_t held_up(long written) {
  if (written > 0) pause_for((double)written * seconds_per_byte);
  return written;
}

ssize_t pwrite(int descriptor, const void *data, size_t bytes, off_t offset) {
  return held_up(syscall(SYS_pwrite64, descriptor, data, bytes, offset));
}

ssize_t pwritev(int descriptor, const struct iovec *parts, int count, off_t offset) {
  return held_up(syscall(SYS_pwritev, descriptor, parts, count, offset, 0));
}

static double write_seconds(void) {
  double seconds = option("disk", 0.1);
  if (!is_planted(now())) return seconds;
  bool everywhere = option("on", -1) < 0;
  if (everywhere || option_lists("on", rank)) seconds *= option("slow_disk", 1);
  return rank % 2 ? seconds * option("uneven", 1) : seconds;
}

void write_file(int bytes) {
  static char *data;
  if (file == MPI_FILE_NULL) {
    data = calloc(1, (size_t)bytes);
    int mode = MPI_MODE_CREATE | MPI_MODE_WRONLY | MPI_MODE_DELETE_ON_CLOSE;
    if (MPI_File_open(MPI_COMM_WORLD, "output", mode, MPI_INFO_NULL, &file) != MPI_SUCCESS) {
      MPI_Abort(MPI_COMM_WORLD, 1);
    }
  }
  seconds_per_byte = write_seconds() / bytes;
  MPI_Offset offset = (MPI_Offset)rank * bytes;
  if (option("collective", 0) > 0) {
    MPI_File_write_at_all(file, offset, data, bytes, MPI_BYTE, MPI_STATUS_IGNORE);
  } else {
    MPI_File_write_at(file, offset, data, bytes, MPI_BYTE, MPI_STATUS_IGNORE);
  }
  seconds_per_byte = 0;
}

void close_file(void) {
  if (file != MPI_FILE_NULL) MPI_File_close(&file);
}
