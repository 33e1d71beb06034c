// Spins for a second for each line of its input, and prints the nanoseconds that short
// interruptions took from it.
#include <stdio.h>
#include <time.h>

static long now_ns(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000L + time.tv_nsec;
}

int main(void) {
  while (getchar() != EOF) {
    long lost_ns = 0;
    for (long last = now_ns(), until = last + 1000000000L, now; (now = now_ns()) < until;
         last = now) {
      if (now - last > 500 && now - last < 200000) lost_ns += now - last;
    }
    printf("%ld\n", lost_ns);
    fflush(stdout);
  }
}
