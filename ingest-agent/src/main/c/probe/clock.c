#include "probe/clock.h"

#include <stdio.h>
#include <string.h>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

enum { SHORTEST_CALIBRATION_NS = 500000, TRIES = 4 };

uint64_t tick_scale;
uint64_t clock_cost_ns;

struct instant {
  uint64_t ticks;
  uint64_t ns;
};

static struct instant calibration_start;

#if defined(__x86_64__)
// The counter must be invariant, and not one that the kernel has found to differ between cores.
static bool counter_is_steady(void) {
  unsigned eax, ebx, ecx, edx;
  if (!__get_cpuid(0x80000007, &eax, &ebx, &ecx, &edx) || !(edx & 1 << 8)) return false;
  char sources[256] = "";
  FILE *file = fopen("/sys/devices/system/clocksource/clocksource0/available_clocksource", "re");
  if (!file) return false;
  bool listed = fgets(sources, sizeof sources, file) && strncmp(sources, "tsc ", 4) == 0;
  fclose(file);
  return listed || strstr(sources, " tsc ");
}
#else
static bool counter_is_steady(void) { return true; }  // the architecture promises it
#endif

// The closest of a few tries, as any one of them may be interrupted.
static struct instant read_both_clocks(void) {
  struct instant best = {0};
  uint64_t narrowest = UINT64_MAX;
  for (int i = 0; i < TRIES; i++) {
    uint64_t before = read_ticks();
    uint64_t ns = monotonic_ns();
    uint64_t width = read_ticks() - before;
    if (width < narrowest) {
      narrowest = width;
      best = (struct instant){before + width / 2, ns};
    }
  }
  return best;
}

void start_calibration(void) {
  if (counter_is_steady()) calibration_start = read_both_clocks();
}

static uint64_t measure_clock_cost(void) {
  enum { READS = 32 };
  uint64_t cheapest = UINT64_MAX;
  for (int i = 0; i < TRIES; i++) {
    uint64_t first = read_clock(0), last = first;
    for (int read = 0; read < READS; read++) last = read_clock(0);
    cheapest = least(cheapest, (last - first) / READS);
  }
  return cheapest;
}

void finish_calibration(void) {
  struct instant end = calibration_start.ns ? read_both_clocks() : calibration_start;
  uint64_t ns = end.ns - calibration_start.ns;
  if (ns >= SHORTEST_CALIBRATION_NS && end.ticks > calibration_start.ticks) {
    unsigned __int128 scale =
        ((unsigned __int128)ns << SCALE_BITS) / (end.ticks - calibration_start.ticks);
    if (scale <= UINT64_MAX) tick_scale = (uint64_t)scale;
  }
  clock_cost_ns = measure_clock_cost();
}

uint64_t measure_clock_offset(void) {
  if (!tick_scale) return 0;
  struct instant now = read_both_clocks();
  return now.ns - scale_ticks(now.ticks);
}
