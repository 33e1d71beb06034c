// CLOCK_MONOTONIC at a third of its price: the CPU's counter, scaled and offset.
#ifndef LAGGARD_CLOCK_H
#define LAGGARD_CLOCK_H

#include "common/process.h"
#include "probe/base.h"

// On x86-64 a tick is under a nanosecond, which lets one multiplication do with no shift.
#if defined(__x86_64__)
enum { SCALE_BITS = 64 };
#else
enum { SCALE_BITS = 32 };
#endif

// Nanoseconds per tick, times 2^SCALE_BITS. It is 0 where the counter cannot be trusted.
INTERNAL uint64_t tick_scale;
// What reading the clock adds to a duration.
INTERNAL uint64_t clock_cost_ns;

// The counter's rate is measured between these two calls, which enclose MPI_Init.
void start_calibration(void);
void finish_calibration(void);

// What to add to the scaled counter now. It drifts, so ask again about once a second.
uint64_t measure_clock_offset(void);

INLINE uint64_t read_ticks(void) {
#if defined(__x86_64__)
  return __builtin_ia32_rdtsc();
#else
  uint64_t ticks;
  __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
  return ticks;
#endif
}

INLINE uint64_t scale_ticks(uint64_t ticks) {
  return (uint64_t)((unsigned __int128)ticks * tick_scale >> SCALE_BITS);
}

INLINE uint64_t read_clock(uint64_t offset_ns) {
  return likely(tick_scale) ? scale_ticks(read_ticks()) + offset_ns : monotonic_ns();
}

#endif
