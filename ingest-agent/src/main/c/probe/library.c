#include "probe/library.h"

#include <stdio.h>
#include <stdlib.h>

#include "probe/symbols.h"

struct abi abi;
struct queries pmpi;
word type_cache[1 << TYPE_CACHE_BITS];

static const struct abi MPICH_ABI = {
    .handle_mask = UINT32_MAX,
    .handle_bytes = 4,
    .status_bytes = 20,
    .status_ignore = 1,
    .in_place = (word)-1,
    .proc_null = -1,
    .any_source = -2,
    .cartesian = 2,
    .graph = 1,
    .comm_world = 0x44000000,
    .comm_null = 0x04000000,
    .request_null = 0x2c000000,
    .byte_type = 0x4c00010d,
};

// Its handles are addresses. Those given here are Fortran's, and are converted after MPI_Init.
static const struct abi OPEN_MPI_ABI = {
    .open_mpi = true,
    .handle_mask = UINTPTR_MAX,
    .handle_bytes = 8,
    .status_bytes = 24,
    .status_ignore = 0,
    .in_place = 1,
    .proc_null = -2,
    .any_source = -1,
    .cartesian = 1,
    .graph = 2,
    .comm_world = 0,
    .comm_null = 2,
    .request_null = 0,
    .byte_type = 1,
};

static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

static enum mpi_family family_of(const char *version) {
  static const char OPEN_MPI[] = "Open MPI v";
  if (starts_with(version, OPEN_MPI)) {
    return strtol(version + strlen(OPEN_MPI), NULL, 10) < 5 ? FAMILY_OPEN_MPI_4 : FAMILY_OPEN_MPI_5;
  }
  if (starts_with(version, "Intel(R) MPI")) return FAMILY_INTEL_MPI;
  bool mpich = starts_with(version, "MPICH") || starts_with(version, "MVAPICH") ||
               strstr(version, "CRAY MPICH");
  return mpich ? FAMILY_MPICH : FAMILY_UNKNOWN;
}

// These describe themselves as the library behind them, but have another ABI.
static bool translates_abi(const char *path) {
  const char *name = strrchr(path, '/');
  return name && (strstr(name, "mpi_abi") || strstr(name, "wi4mpi"));
}

enum mpi_family identify_library(char version[VERSION_BYTES]) {
  version[0] = '\0';
  mpi_function describe = find_next("PMPI_Get_library_version");
  if (!describe) return FAMILY_UNKNOWN;
  static char description[32768];  // MPI_MAX_LIBRARY_VERSION_STRING is 8192 in MPICH
  int length = 0;
  describe(description, &length);
  snprintf(version, VERSION_BYTES, "%.*s", (int)strcspn(description, "\n"), description);
  return translates_abi(library_of(describe)) ? FAMILY_UNKNOWN : family_of(version);
}

#define FIND(name) (pmpi.name = find_next("PMPI_" #name))

static bool find_queries(void) {
  return FIND(Cart_shift) && FIND(Cartdim_get) && FIND(Comm_get_parent) && FIND(Comm_group) &&
         FIND(Comm_rank) && FIND(Comm_remote_group) && FIND(Comm_remote_size) && FIND(Comm_size) &&
         FIND(Comm_test_inter) && FIND(Dist_graph_neighbors_count) && FIND(Graph_neighbors_count) &&
         FIND(Group_free) && FIND(Group_size) && FIND(Group_translate_ranks) &&
         FIND(Query_thread) && FIND(Status_set_elements_x) && FIND(Topo_test) &&
         FIND(Type_get_envelope) && FIND(Type_size_x);
}

static bool convert_from_fortran(const char *converter, word *handle) {
  word (*convert)(int) = (word(*)(int))(void *)find_next(converter);
  if (convert) *handle = convert((int)*handle);
  return convert != NULL;
}

static bool find_open_mpi_handles(void) {
  return convert_from_fortran("PMPI_Comm_f2c", &abi.comm_world) &&
         convert_from_fortran("PMPI_Comm_f2c", &abi.comm_null) &&
         convert_from_fortran("PMPI_Request_f2c", &abi.request_null) &&
         convert_from_fortran("PMPI_Type_f2c", &abi.byte_type);
}

static bool status_layout_holds(void) {
  const word size = 0x512345678;
  struct status room[4] = {0};  // more than any library would write
  pmpi.Status_set_elements_x(room, abi.byte_type, size);
  return status_size(room) == size && !status_cancelled(room);
}

bool adopt_library(enum mpi_family family) {
  if (family == FAMILY_UNKNOWN || !find_queries()) return false;
  abi = family == FAMILY_OPEN_MPI_4 || family == FAMILY_OPEN_MPI_5 ? OPEN_MPI_ABI : MPICH_ABI;
  return (!abi.open_mpi || find_open_mpi_handles()) && status_layout_holds();
}

static bool is_predefined(word type) {
  if (!abi.open_mpi) return type >> 30 == 1;
  int integers, addresses, types, combiner = -1;
  pmpi.Type_get_envelope(type, &integers, &addresses, &types, &combiner);
  return combiner == 0;  // MPI_COMBINER_NAMED
}

// Only the sizes of predefined types are kept, as the handle of any other is used again.
OUT_OF_LINE uint64_t ask_type_size(word type) {
  int64_t size = 0;
  if (pmpi.Type_size_x(type, &size) != 0 || size < 0) return 0;
  word *entry = &type_cache[slot_of(type, TYPE_CACHE_BITS)];
  if (OBSERVE(*entry) >> 8 != type) {
    PUBLISH(*entry, type << 8 | (size <= 0xff && is_predefined(type) ? (word)size : 0));
  }
  return (uint64_t)size;
}
