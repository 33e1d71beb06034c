// What every part of the probe uses.
#ifndef LAGGARD_BASE_H
#define LAGGARD_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Every argument of the calls that the probe wraps is an integer or a pointer, and travels in one
// register or stack slot. Taking them as words passes them on untouched, whatever the MPI's ABI.
typedef uintptr_t word;
typedef int (*mpi_function)();

#define INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE __attribute__((noinline))
#define COLD __attribute__((cold, noinline))
// Spares a global variable the detour through the global offset table.
#define INTERNAL extern __attribute__((visibility("hidden")))
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

// For what another thread or the agent reads meanwhile. Both are plain moves on x86-64.
#define PUBLISH(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)
#define OBSERVE(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)

INLINE uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }

// a - b, or 0 if b is larger.
INLINE uint64_t excess(uint64_t a, uint64_t b) { return a > b ? a - b : 0; }

// The class of a size or duration: 0 for 0, and n for 2^(n-1) to 2^n - 1.
INLINE unsigned bit_length(uint64_t value) { return value ? 64 - __builtin_clzll(value) : 0; }

// Spreads handles, be they pointers or small integers, over 2^bits slots.
INLINE size_t slot_of(word handle, unsigned bits) {
  return handle * UINT64_C(0x9e3779b97f4a7c15) >> (64 - bits);
}

#endif
