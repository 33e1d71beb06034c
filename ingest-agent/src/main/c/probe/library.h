// The MPI library in this process: which ABI it has, and the questions the probe may put to it.
// None of them communicates, and each is asked only about handles that MPI has just accepted.
#ifndef LAGGARD_LIBRARY_H
#define LAGGARD_LIBRARY_H

#include <string.h>

#include "common/rank_file.h"
#include "probe/base.h"

enum { VERSION_BYTES = 256, TYPE_CACHE_BITS = 6 };

// Room for a status of any ABI.
struct status {
  uint64_t words[4];
};

struct abi {
  bool open_mpi;  // else MPICH, with its own ABI or the standard one
  word handle_mask;
  size_t handle_bytes;
  size_t status_bytes;
  size_t source_field;  // of a status, in 32 bits
  size_t size_field;
  word status_ignore;
  word in_place;
  int proc_null;
  int any_source;
  int cartesian;  // as MPI_Topo_test answers
  int graph;
  int thread_multiple;
  word comm_world;
  word comm_null;
  word request_null;
  word byte_type;
};

struct queries {
  mpi_function Cart_shift, Cartdim_get, Comm_get_parent, Comm_group, Comm_rank, Comm_remote_group,
      Comm_remote_size, Comm_size, Comm_test_inter, Dist_graph_neighbors_count,
      Graph_neighbors_count, Group_free, Group_size, Group_translate_ranks, Initialized,
      Query_thread, Status_set_elements_x, Topo_test, Type_get_envelope, Type_size_x;
};

INTERNAL struct abi abi;
INTERNAL struct queries pmpi;
// Each entry is a handle shifted left by 8, over the size of a predefined type or 0 for another.
INTERNAL word type_cache[1 << TYPE_CACHE_BITS];

// May be called before MPI_Init. `version` gets the first line of the library's own description,
// and is empty if this is no MPI but a serial stand-in for one. An unknown library is asked for
// nothing else, here or later.
enum mpi_family identify_library(char version[VERSION_BYTES]);

// Of a known library, after MPI_Init. Not so if a serial stand-in ahead of it took that call.
bool library_has_started(void);

// After MPI_Init. Returns false if the library is not what its description says.
bool adopt_library(enum mpi_family family);

uint64_t ask_type_size(word type);

// For the queries that take a handle and answer with one int.
INLINE int ask(mpi_function query, word handle) {
  int answer = 0;
  query(handle, &answer);
  return answer;
}

INLINE word handle_at(const void *handles, size_t index) {
  return abi.handle_bytes == sizeof(word) ? ((const word *)handles)[index]
                                          : ((const uint32_t *)handles)[index];
}

// MPI need not have checked the type of an empty message, so it is not looked at.
INLINE uint64_t bytes_of(int64_t count, word type) {
  if (unlikely(count <= 0)) return 0;
  word cached = OBSERVE(type_cache[slot_of(type, TYPE_CACHE_BITS)]);
  word size = cached - (type << 8);
  return (uint64_t)count * (likely(size - 1 < 0xff) ? size : ask_type_size(type));
}

// Each library fixes the layout of a status, and reading it costs a tenth of MPI_Get_elements_x.
//   Open MPI  source, tag, error, cancelled, 64 bits of bytes
//   MPICH     low 32 bits of bytes, high bits << 1 | cancelled, source, tag, error
//   standard  source, tag, error, and in MPICH then its own first two
INLINE uint32_t status_field(const void *status, size_t index) {
  uint32_t field;
  memcpy(&field, (const char *)status + index * sizeof field, sizeof field);
  return field;
}

INLINE int status_source(const void *status) { return (int)status_field(status, abi.source_field); }

INLINE bool status_cancelled(const void *status) {
  return abi.open_mpi ? status_field(status, 3) != 0 : status_field(status, abi.size_field + 1) & 1;
}

INLINE uint64_t status_size(const void *status) {
  uint64_t high = status_field(status, abi.size_field + 1);
  return (abi.open_mpi ? high : high >> 1) << 32 | status_field(status, abi.size_field);
}

#endif
