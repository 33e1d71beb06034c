// With an argument, it commits that fault for a sanitizer to find.
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef OWN_OPTIONS
const char *__asan_default_options(void) { return "exitcode=42"; }
#endif

static volatile int number = INT_MAX;
static char *volatile block;

static void *allocate(void *unused) {
  block = malloc(8);
  return unused;
}

static void *store(void *unused) {
  number = 1;
  return unused;
}

int main(int argc, char **argv) {
  const char *fault = argc > 1 ? argv[1] : "";
  pthread_t thread;
  puts("started");
  fflush(stdout);
  pthread_create(&thread, NULL, allocate, NULL);
  pthread_join(thread, NULL);
  if (strcmp(fault, "overrun") == 0) block[8] = 1;
  if (strcmp(fault, "overflow") == 0) number += argc;
  if (strcmp(fault, "leak") == 0) block = NULL;
  if (strcmp(fault, "race") == 0) {
    pthread_t other;
    pthread_create(&thread, NULL, store, NULL);
    pthread_create(&other, NULL, store, NULL);
    pthread_join(thread, NULL);
    pthread_join(other, NULL);
  }
  free(block);
  return 0;
}
