// The programs here state, beside each MPI call, the bytes that it moves. At the end each rank
// writes its sums to expected.RANK, one "call count bytes" a line, for the tests to compare.
#ifndef TALLY_H
#define TALLY_H

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HAS_MPI_4 (MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5)

// Built with -DLARGE, a program uses the large-count form of each call that has one.
#ifdef LARGE
#define L(name) name##_c
typedef MPI_Count count_t;
typedef MPI_Aint offset_t;
#else
#define L(name) name
typedef int count_t;
typedef int offset_t;
#endif

#define TEXT(name) #name
#define TEXT_OF(name) TEXT(name)
#define CALL(bytes, function, ...) \
  (tally(TEXT(function), bytes), require(function(__VA_ARGS__) == MPI_SUCCESS, TEXT(function)))
#define CHECK(condition) require(condition, #condition)

static struct {
  const char *call;
  long count, bytes;
} tallies[512];
static int rank, size, left, right;

static inline void require(int holds, const char *what) {
  if (holds) return;
  fprintf(stderr, "rank %d: failed: %s\n", rank, what);
  exit(1);
}

// Relaxed, so that it puts no order between threads that would hide a race from the sanitizer.
static inline void tally(const char *call, long bytes) {
  for (int i = 0;; i++) {
    const char *found = NULL;
    __atomic_compare_exchange_n(&tallies[i].call, &found, call, 0, __ATOMIC_RELAXED,
                                __ATOMIC_RELAXED);
    if (found && strcmp(found, call) != 0) continue;
    __atomic_fetch_add(&tallies[i].count, 1, __ATOMIC_RELAXED);
    __atomic_fetch_add(&tallies[i].bytes, bytes, __ATOMIC_RELAXED);
    return;
  }
}

static inline void begin(int thread_level) {
  int provided;
  MPI_Init_thread(NULL, NULL, thread_level, &provided);
  CHECK(provided >= thread_level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  left = (rank + size - 1) % size;
  right = (rank + 1) % size;
}

static inline int end(void) {
  char name[32];
  snprintf(name, sizeof name, "expected.%d", rank);
  FILE *file = fopen(name, "w");
  for (int i = 0; tallies[i].call; i++) {
    fprintf(file, "%s %ld %ld\n", tallies[i].call, tallies[i].count, tallies[i].bytes);
  }
  fclose(file);
  return MPI_Finalize();
}

#endif
