/* stuck HOW DIRECTORY: works for three seconds, gets stuck, and ends once it is let go. Each rank
 * leaves its process id in DIRECTORY/pid.RANK.
 *
 *   stop      ranks 1 and 2 stop until SIGCONT
 *   suspend   every rank does
 *   finalize  rank 1 stays in MPI_Finalize until DIRECTORY/go exists
 *   write     every rank sleeps in MPI_File_write_at until then
 *   deadlock  every rank waits for a message, for ever */
#define _GNU_SOURCE
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum { STEPS = 60, WORK_MICROSECONDS = 50000 };

static int writes_hang;

/* Open MPI calls this while it waits: nap, and leave the cores to the parts under test. */
int sched_yield(void) { return usleep(500); }

static int await_go(void) {
  while (access("go", F_OK) != 0) usleep(WORK_MICROSECONDS);
  return MPI_SUCCESS;
}

ssize_t pwrite(int descriptor, const void *data, size_t bytes, off_t offset) {
  if (writes_hang) await_go();
  return syscall(SYS_pwrite64, descriptor, data, bytes, offset);
}

ssize_t pwritev(int descriptor, const struct iovec *parts, int count, off_t offset) {
  if (writes_hang) await_go();
  return syscall(SYS_pwritev, descriptor, parts, count, offset, 0);
}

/* MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF. */
static int on_delete(MPI_Comm comm, int key, void *value, void *state) {
  (void)comm, (void)key, (void)value, (void)state;
  return await_go();
}

static void work(void) {
  for (int step = 0; step < STEPS; step++) {
    usleep(WORK_MICROSECONDS);
    MPI_Barrier(MPI_COMM_WORLD);
  }
}

int main(int argc, char **argv) {
  if (argc != 3 || chdir(argv[2]) != 0) return 2;
  const char *how = argv[1];
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  char name[32];
  snprintf(name, sizeof name, "pid.%d", rank);
  FILE *pid = fopen(name, "w");
  if (!pid || fprintf(pid, "%d", getpid()) < 0 || fclose(pid) != 0) return 1;

  work();
  if (strcmp(how, "suspend") == 0 || (strcmp(how, "stop") == 0 && (rank == 1 || rank == 2))) {
    raise(SIGSTOP);
  } else if (strcmp(how, "finalize") == 0 && rank == 1) {
    int key;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_delete, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
  } else if (strcmp(how, "write") == 0) {
    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, "out", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    writes_hang = 1;
    MPI_File_write_at(file, rank * sizeof rank, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
  } else if (strcmp(how, "deadlock") == 0) {
    int never;
    MPI_Recv(&never, 1, MPI_INT, (rank + 1) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  return MPI_Finalize();
}
