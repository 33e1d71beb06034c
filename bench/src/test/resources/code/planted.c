// planted HOW SECONDS. Rank 1 does more than the others, or hangs. Tests find lines by their marks.
#include <errno.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

static volatile double sum;

__attribute__((noinline)) static void crunch(long turns) {
  for (long turn = 0; turn < turns; turn++) sum += 1;
}

// Inlined, and with all its time in a helper that the ordinary work uses too.
static inline __attribute__((always_inline)) void rebuild_grid(void) {
  crunch(6000000);  // <planted>
  sum += 1;
}

// Open MPI yields while it waits. Napping there lets hung jobs stand side by side.
int sched_yield(void) { return nanosleep(&(struct timespec){0, 1000000}, NULL); }

static void hang(const char *how, int rank) {
  static char buffer[1 << 20];
  int ends[2];
  if (strcmp(how, "cycle") == 0 && rank < 2) {
    MPI_Send(buffer, sizeof buffer, MPI_BYTE, !rank, 0, MPI_COMM_WORLD);  // <cycle>
  } else if (strcmp(how, "loop") == 0 && rank == 1) {
    for (;;) sum += 1;  // <loop>
  } else if (strcmp(how, "read") == 0 && rank == 1 && pipe(ends) == 0) {
    sum += (double)read(ends[0], buffer, 1);  // <read>
  }
}

// Both calls fail with EINTR if a debugger so much as looks, whatever the program's signals.
static void wait_undisturbed(void) {
  int ends[2], events = epoll_create1(0);
  struct timeval limit = {0, 200000};
  struct epoll_event event;
  socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
  setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
  if (epoll_wait(events, &event, 1, 200) != 0 ||  // <epoll>
      (recv(ends[0], &event, 1, 0) < 0 && errno != EAGAIN)) {
    perror("disturbed");
    exit(1);
  }
  close(events), close(ends[0]), close(ends[1]);
}

int main(int count, char **arguments) {
  int rank;
  MPI_Init(&count, &arguments);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const char *how = arguments[1];
  double start = MPI_Wtime(), seconds = 0;
  while (seconds < atof(arguments[2])) {
    crunch(3000000);
    if (rank == 1 && (strcmp(how, "uneven") == 0 || (strcmp(how, "later") == 0 && seconds > 8))) {
      rebuild_grid();
    }
    if (strcmp(how, "wait") == 0) wait_undisturbed();
    hang(how, rank);
    seconds = MPI_Wtime() - start;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);  // <meeting>
  }
  return MPI_Finalize();
}
