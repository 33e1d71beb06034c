// Nanoseconds that the preloaded probe adds to a call, beside what two_readings.c adds.
//
// One process calls all three versions in short alternating rounds, and takes the median of the
// differences, so that a noisy machine disturbs them alike. Run on two ranks it shows what a job
// would see. On one, messages go to the rank itself, and there is no wait to hide any work behind.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "functions.h"

enum { ROUNDS = 201, CALLS_PER_ROUND = 5000 };

static MPI_Comm comm;
static MPI_Request never[2];
static MPI_Status *volatile no_statuses = MPI_STATUSES_IGNORE;
static double out[8], in[8];
static int rank, peer, flag, which;

static void ping_pong(const struct functions *mpi) {
  if (rank == 0) mpi->Send(out, 1, MPI_DOUBLE, peer, 1, comm);
  mpi->Recv(in, 8, MPI_DOUBLE, peer, 1, comm, MPI_STATUS_IGNORE);
  if (rank == 1) mpi->Send(out, 1, MPI_DOUBLE, peer, 1, comm);
}

static void exchange(const struct functions *mpi) {
  MPI_Request receive;
  mpi->Irecv(in, 8, MPI_DOUBLE, peer, 1, comm, &receive);
  mpi->Send(out, 1, MPI_DOUBLE, peer, 1, comm);
  mpi->Wait(&receive, MPI_STATUS_IGNORE);
}

static void halo(const struct functions *mpi) {
  MPI_Request requests[4];
  for (int i = 0; i < 2; i++) mpi->Irecv(in + 4 * i, 4, MPI_DOUBLE, peer, i, comm, &requests[i]);
  for (int i = 0; i < 2; i++) mpi->Isend(out, 4, MPI_DOUBLE, peer, i, comm, &requests[2 + i]);
  mpi->Waitall(4, requests, no_statuses);
}

static void allreduce(const struct functions *mpi) {
  mpi->Allreduce(out, in, 1, MPI_DOUBLE, MPI_SUM, comm);
}

static void test(const struct functions *mpi) { mpi->Test(never, &flag, MPI_STATUS_IGNORE); }

static void test_any(const struct functions *mpi) {
  mpi->Testany(2, never, &which, &flag, MPI_STATUS_IGNORE);
}

static void probe(const struct functions *mpi) {
  mpi->Iprobe(0, 98, comm, &flag, MPI_STATUS_IGNORE);
}

static const struct pattern {
  const char *name;
  void (*step)(const struct functions *);
  int calls;
  double target;
} PATTERNS[] = {
    {"ping-pong", ping_pong, 2, 1.5},    {"Irecv, Send, Wait", exchange, 3, 1.5},
    {"halo with Waitall", halo, 5, 1.5}, {"Allreduce", allreduce, 1, 1.5},
    {"failed Test", test, 1, 0.4},       {"failed Testany", test_any, 1, 0.4},
    {"failed Iprobe", probe, 1, 0.4},
};

static double ns_per_call(const struct pattern *pattern, const struct functions *mpi) {
  struct timespec start, end;
  int repeats = CALLS_PER_ROUND / pattern->calls;
  pattern->step(mpi);
  clock_gettime(CLOCK_MONOTONIC, &start);
  for (int i = 0; i < repeats; i++) pattern->step(mpi);
  clock_gettime(CLOCK_MONOTONIC, &end);
  double ns = (double)(end.tv_sec - start.tv_sec) * 1e9 + (double)(end.tv_nsec - start.tv_nsec);
  return ns / repeats / pattern->calls;
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double values[ROUNDS]) {
  qsort(values, ROUNDS, sizeof *values, ascending);
  return values[ROUNDS / 2];
}

static void measure(const struct pattern *pattern, struct functions bare, struct functions probed) {
  struct functions wrapped = wrap_in_two_readings(bare);
  double alone[ROUNDS], by_wrapper[ROUNDS], by_probe[ROUNDS];
  for (int round = 0; round < ROUNDS; round++) {
    alone[round] = ns_per_call(pattern, &bare);
    by_wrapper[round] = ns_per_call(pattern, &wrapped) - alone[round];
    by_probe[round] = ns_per_call(pattern, &probed) - alone[round];
  }
  if (rank != 0) return;
  double ratio = median(by_probe) / median(by_wrapper);
  printf("%-20s %9.1f %12.1f %8.1f %7.2f %7.1f%s\n", pattern->name, median(alone),
         median(by_wrapper), median(by_probe), ratio, pattern->target,
         ratio > pattern->target ? "  missed" : "");
}

#define FROM_LIBRARY(name) .name = dlsym(library, "MPI_" #name),
#define AS_LINKED(name) .name = MPI_##name,

int main(void) {
  MPI_Init(NULL, NULL);
  comm = MPI_COMM_WORLD;
  int size;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &size);
  peer = size - 1 - rank;
  Dl_info found;
  dladdr(dlsym(RTLD_DEFAULT, "MPI_Comm_rank"), &found);  // a function that the probe leaves alone
  void *library = dlopen(found.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  struct functions bare = {EACH_FUNCTION(FROM_LIBRARY)}, probed = {EACH_FUNCTION(AS_LINKED)};
  if (bare.Send == probed.Send) {
    fputs("The probe is not preloaded.\n", stderr);
    return 1;
  }
  for (int i = 0; i < 2; i++) MPI_Irecv(NULL, 0, MPI_INT, 0, 99, comm, &never[i]);
  if (rank == 0)
    printf("%-20s %9s %12s %8s %7s %7s\n", "ns per call", "no probe", "+two rdtsc", "+probe",
           "ratio", "target");
  // A rank cannot play ping-pong with itself.
  for (size_t i = size == 1; i < sizeof PATTERNS / sizeof *PATTERNS; i++)
    measure(&PATTERNS[i], bare, probed);
  for (int i = 0; i < 2; i++) MPI_Cancel(&never[i]);
  MPI_Waitall(2, never, no_statuses);
  return MPI_Finalize();
}
