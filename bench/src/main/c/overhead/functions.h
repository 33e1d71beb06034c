// The MPI functions that are measured, as pointers, so that one loop can call any version of them.
#include <mpi.h>

// clang-format off
#define EACH_FUNCTION(with)                                        \
  with(Send) with(Recv) with(Isend) with(Irecv) with(Wait) with(Waitall) \
  with(Allreduce) with(Test) with(Testany) with(Iprobe)
// clang-format on

#define POINTER(name) __typeof__(MPI_##name) *name;
struct functions {
  EACH_FUNCTION(POINTER)
};

struct functions wrap_in_two_readings(struct functions wrapped);
