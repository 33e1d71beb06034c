#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "workload.h"

static int argument_count;
static char **argument_list;
static double epoch;

static const char *value_of(const char *name) {
  size_t length = strlen(name);
  for (int i = argument_count - 1; i > 0; i--) {
    if (strncmp(argument_list[i], name, length) == 0 && argument_list[i][length] == '=') {
      return argument_list[i] + length + 1;
    }
  }
  return NULL;
}

void read_options(int count, char **arguments) {
  argument_count = count;
  argument_list = arguments;
}

void start_clock(void) {
  MPI_Barrier(MPI_COMM_WORLD);
  epoch = now();
  if (rank == 0) {
    printf("started %.0f\n", 1000 * epoch);
    fflush(stdout);
  }
}

double option(const char *name, double fallback) {
  const char *value = value_of(name);
  return value ? atof(value) : fallback;
}

bool option_is(const char *name, const char *value) {
  const char *given = value_of(name);
  return given && strcmp(given, value) == 0;
}

bool option_lists(const char *name, int number) {
  for (const char *item = value_of(name); item; item = strchr(item, ',')) {
    item += *item == ',';
    if (atoi(item) == number) return true;
  }
  return false;
}

double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_REALTIME, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9 - epoch;
}

bool is_planted(double instant) {
  return instant >= option("from", 0) && instant < option("to", 1e9);
}
