// The least that a tool can do to time a call: read the cycle counter twice, and keep a sum.
#include <mpi.h>
#include <stdint.h>

#include "functions.h"

static struct functions real;
uint64_t calls, ticks;

static inline uint64_t read_ticks(void) {
#if defined(__x86_64__)
  return __builtin_ia32_rdtsc();
#else
  uint64_t value;
  __asm__ volatile("mrs %0, cntvct_el0" : "=r"(value));
  return value;
#endif
}

#define TIMED(name, parameters, arguments) \
  static int name parameters {             \
    uint64_t start = read_ticks();         \
    int result = real.name arguments;      \
    ticks += read_ticks() - start;         \
    calls++;                               \
    return result;                         \
  }

typedef MPI_Datatype Type;
typedef MPI_Request *Requests;
typedef MPI_Status *Statuses;

TIMED(Send, (const void *b, int n, Type t, int to, int tag, MPI_Comm c), (b, n, t, to, tag, c))
TIMED(Recv, (void *b, int n, Type t, int from, int tag, MPI_Comm c, Statuses s),
      (b, n, t, from, tag, c, s))
TIMED(Isend, (const void *b, int n, Type t, int to, int tag, MPI_Comm c, Requests r),
      (b, n, t, to, tag, c, r))
TIMED(Irecv, (void *b, int n, Type t, int from, int tag, MPI_Comm c, Requests r),
      (b, n, t, from, tag, c, r))
TIMED(Wait, (Requests r, Statuses s), (r, s))
TIMED(Waitall, (int n, Requests r, Statuses s), (n, r, s))
TIMED(Allreduce, (const void *a, void *b, int n, Type t, MPI_Op op, MPI_Comm c),
      (a, b, n, t, op, c))
TIMED(Test, (Requests r, int *flag, Statuses s), (r, flag, s))
TIMED(Testany, (int n, Requests r, int *index, int *flag, Statuses s), (n, r, index, flag, s))
TIMED(Iprobe, (int from, int tag, MPI_Comm c, int *flag, Statuses s), (from, tag, c, flag, s))

#define WRAPPED(name) .name = name,

struct functions wrap_in_two_readings(struct functions wrapped) {
  real = wrapped;
  return (struct functions){EACH_FUNCTION(WRAPPED)};
}
