// How the ranks talk.
//
//   pattern=NAME bytes=N   one of `patterns` below, `pipeline` or `master`, and its message size
//   larger=F               messages grow F times
//   deadlock=receive|send stuck=R,R   two ranks each receive from, or send to, the other
//   deadlock=collective stuck=R       that rank enters a collective of its own
#include <mpi.h>
#include <stdlib.h>

#include "workload.h"

enum { DATA, STOP, NEVER, BUFFER_BYTES = 16 << 20, OVERLAP_PIECES = 8 };

static char *outgoing;
static char *incoming;
static int place;
static int team_size;

static int left(void) { return (place + team_size - 1) % team_size; }

static int right(void) { return (place + 1) % team_size; }

static void all_reduce(int bytes) {
  compute(step_seconds());
  MPI_Allreduce(outgoing, incoming, bytes / 8, MPI_DOUBLE, MPI_SUM, team);
}

static void all_to_all(int bytes) {
  compute(step_seconds());
  MPI_Alltoall(outgoing, bytes / team_size, MPI_BYTE, incoming, bytes / team_size, MPI_BYTE, team);
}

static void post_halo(int bytes, MPI_Request requests[4]) {
  MPI_Irecv(incoming, bytes, MPI_BYTE, left(), DATA, team, &requests[0]);
  MPI_Irecv(incoming + bytes, bytes, MPI_BYTE, right(), DATA, team, &requests[1]);
  MPI_Isend(outgoing, bytes, MPI_BYTE, right(), DATA, team, &requests[2]);
  MPI_Isend(outgoing, bytes, MPI_BYTE, left(), DATA, team, &requests[3]);
}

static void halo(int bytes) {
  MPI_Request requests[4];
  compute(step_seconds());
  post_halo(bytes, requests);
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
}

// `doze=S` sleeps between tests, and `delay=S` has each rank in turn send that much later.
static void polled_halo(int bytes) {
  static long step;
  MPI_Request requests[4];
  double doze = option("doze", 0);
  bool late = step++ % ranks == rank && is_planted(now());
  compute(step_seconds() + (late ? option("delay", 0) : 0));
  post_halo(bytes, requests);
  for (int done = 0; MPI_Testall(4, requests, &done, MPI_STATUSES_IGNORE), !done;) {
    if (doze > 0) pause_for(doze);
  }
}

static void overlapped_halo(int bytes) {
  MPI_Request requests[4];
  double seconds = step_seconds();
  post_halo(bytes, requests);
  for (int piece = 0, done = 0; piece < OVERLAP_PIECES; piece++) {
    compute(seconds / OVERLAP_PIECES);
    if (!done) MPI_Testall(4, requests, &done, MPI_STATUSES_IGNORE);
  }
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
}

static void output(int bytes) {
  compute(step_seconds());
  write_file(bytes);
  MPI_Barrier(team);
}

static const struct {
  const char *name;
  void (*step)(int bytes);
} patterns[] = {{"allreduce", all_reduce}, {"alltoall", all_to_all},     {"halo", halo},
                {"polling", polled_halo},  {"overlap", overlapped_halo}, {"output", output}};

static void deadlock(void) {
  if (!option_lists("stuck", rank)) return;
  if (option_is("deadlock", "collective")) {
    MPI_Comm never;
    MPI_Comm_dup(MPI_COMM_WORLD, &never);
    return;
  }
  int other = 0;
  while (other == rank || !option_lists("stuck", other)) other++;
  if (option_is("deadlock", "send")) {
    MPI_Send(outgoing, 1 << 20, MPI_BYTE, other, NEVER, MPI_COMM_WORLD);
  }
  MPI_Recv(incoming, 1 << 20, MPI_BYTE, other, NEVER, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

// The ranks agree on the time now and then, as a solver checks its residual.
static void in_steps(void (*step)(int bytes)) {
  int steps_between_checks = 1 + (int)(0.4 / option("step", 0.05));
  steps_between_checks *= substeps();
  for (double agreed = -1; agreed < option("seconds", 30);) {
    double growth = is_planted(agreed) ? option("larger", 1) : 1;
    for (int i = 0; i < steps_between_checks; i++) step((int)(option("bytes", 1024) * growth));
    agreed = end_round();
    serial_sections(agreed);
    if (is_planted(agreed)) deadlock();
  }
}

// Items flow one way, and nothing holds the early stages back. Each stage stops by its own clock,
// and then only drains what is under way.
static void pipeline(int bytes) {
  MPI_Status status = {.MPI_TAG = DATA};
  while (status.MPI_TAG != STOP) {
    bool over = now() >= option("seconds", 30);
    if (rank > 0) {
      MPI_Recv(incoming, bytes, MPI_BYTE, rank - 1, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
    } else if (over) {
      status.MPI_TAG = STOP;
    }
    if (!over) compute(step_seconds());
    if (rank + 1 < ranks && (!over || status.MPI_TAG == STOP)) {
      MPI_Send(outgoing, bytes, MPI_BYTE, rank + 1, status.MPI_TAG, MPI_COMM_WORLD);
    }
  }
}

static void master(int bytes) {
  for (int workers = ranks - 1; workers > 0;) {
    MPI_Status status;
    MPI_Recv(incoming, bytes, MPI_BYTE, MPI_ANY_SOURCE, DATA, MPI_COMM_WORLD, &status);
    bool over = now() >= option("seconds", 30);
    MPI_Send(outgoing, bytes, MPI_BYTE, status.MPI_SOURCE, over ? STOP : DATA, MPI_COMM_WORLD);
    workers -= over;
  }
}

static void worker(int bytes) {
  for (MPI_Status status = {.MPI_TAG = DATA}; status.MPI_TAG != STOP;) {
    compute(step_seconds());
    MPI_Send(outgoing, bytes, MPI_BYTE, 0, DATA, MPI_COMM_WORLD);
    MPI_Recv(incoming, bytes, MPI_BYTE, 0, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
  }
}

bool run_pattern(void) {
  MPI_Comm_rank(team, &place);
  MPI_Comm_size(team, &team_size);
  outgoing = calloc(1, BUFFER_BYTES);
  incoming = calloc(2, BUFFER_BYTES);
  int bytes = (int)option("bytes", 1024);
  if (option_is("pattern", "pipeline")) {
    pipeline(bytes);
    return true;
  }
  if (option_is("pattern", "master")) {
    (rank == 0 ? master : worker)(bytes);
    return true;
  }
  for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++) {
    if (option_is("pattern", patterns[i].name)) {
      in_steps(patterns[i].step);
      return true;
    }
  }
  return false;
}
