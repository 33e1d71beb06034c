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
    .source_field = 2,
    .size_field = 0,
    .status_ignore = 1,
    .in_place = (word)-1,
    .proc_null = -1,
    .any_source = -2,
    .cartesian = 2,
    .graph = 1,
    .thread_multiple = 3,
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
    .source_field = 0,
    .size_field = 4,
    .status_ignore = 0,
    .in_place = 1,
    .proc_null = -2,
    .any_source = -1,
    .cartesian = 1,
    .graph = 2,
    .thread_multiple = 3,
    .comm_world = 0,
    .comm_null = 2,
    .request_null = 0,
    .byte_type = 1,
};

// That of MPI 5.0, chapter 20. It leaves the place of a status's size to each library.
static const struct abi STANDARD_ABI = {
    .handle_mask = UINTPTR_MAX,
    .handle_bytes = 8,
    .status_bytes = 32,
    .source_field = 0,
    .size_field = 3,
    .status_ignore = 0,
    .in_place = 1,
    .proc_null = -3,
    .any_source = -1,
    .cartesian = 211,
    .graph = 212,
    .thread_multiple = 4096,
    .comm_world = 0x101,
    .comm_null = 0x100,
    .request_null = 0x180,
    .byte_type = 0x247,
};
enum { STANDARD_PREDEFINED_HANDLES = 4096 };

static const struct abi *identified;

// Another major version may have changed what the probe relies on: in Open MPI 6, asking for the
// envelope of a large type is a fatal error.
static const struct release {
  char name[24];  // begins the description; the next number is the major version
  int first_major, last_major;
  enum mpi_family family;
} KNOWN_RELEASES[] = {
    {"Open MPI v", 3, 4, FAMILY_OPEN_MPI_4},
    {"Open MPI v", 5, 5, FAMILY_OPEN_MPI_5},
    {"MPICH Version", 3, 5, FAMILY_MPICH},
    {"MVAPICH2", 2, 2, FAMILY_MPICH},
    {"MVAPICH", 3, 4, FAMILY_MPICH},
    {"CRAY MPICH version", 7, 9, FAMILY_MPICH},
    {"Intel(R) MPI Library", 2017, 2021, FAMILY_INTEL_MPI},
};

static enum mpi_family family_of(const char *version) {
  const char *cray = strstr(version, "CRAY MPICH");  // follows a heading
  if (cray) version = cray;
  for (size_t i = 0; i < sizeof KNOWN_RELEASES / sizeof *KNOWN_RELEASES; i++) {
    const struct release *known = &KNOWN_RELEASES[i];
    if (strncmp(version, known->name, strlen(known->name)) != 0) continue;
    const char *rest = version + strlen(known->name);
    long major = strtol(rest + strcspn(rest, "0123456789"), NULL, 10);
    if (major >= known->first_major && major <= known->last_major) return known->family;
  }
  return FAMILY_UNKNOWN;
}

static bool is_open_mpi(enum mpi_family family) {
  return family == FAMILY_OPEN_MPI_4 || family == FAMILY_OPEN_MPI_5;
}

// These have the symbols of one ABI, and may speak another.
static bool translates_abi(const char *path) {
  const char *name = strrchr(path, '/');
  return name && (strstr(name, "mpi_abi") || strstr(name, "wi4mpi"));
}

// A library that is built for its own ABI answers -1.
static bool speaks_standard_abi(mpi_function describe) {
  mpi_function version = find_next("PMPI_Abi_get_version");
  int major = -1, minor = -1;
  return version && position_of(version) == position_of(describe) && version(&major, &minor) == 0 &&
         major == 1;
}

// A layer that translates to another ABI relays the description of the MPI behind it. So the
// library must be the very one that defines a symbol which the family's own mpi.h names.
static const struct abi *abi_of(enum mpi_family family, mpi_function describe, int *library) {
  mpi_function own = find_next(is_open_mpi(family) ? "ompi_mpi_comm_world" : "MPIR_Dup_fn");
  *library = position_of(own ? own : describe);
  if (speaks_standard_abi(describe)) {
    return !is_open_mpi(family) && *library == position_of(describe) ? &STANDARD_ABI : NULL;
  }
  if (!own || translates_abi(library_of(own)) || translates_abi(library_of(describe))) return NULL;
  return is_open_mpi(family) ? &OPEN_MPI_ABI : &MPICH_ABI;
}

#define FIND(name) (position_of(pmpi.name = find_next("PMPI_" #name)) == library)

static bool find_queries(int library) {
  // A tool that wraps what the probe wraps may come first for this one.
  pmpi.Initialized = find_next("PMPI_Initialized");
  return pmpi.Initialized && FIND(Cart_shift) && FIND(Cartdim_get) && FIND(Comm_get_parent) &&
         FIND(Comm_group) && FIND(Comm_rank) && FIND(Comm_remote_group) && FIND(Comm_remote_size) &&
         FIND(Comm_size) && FIND(Comm_test_inter) && FIND(Dist_graph_neighbors_count) &&
         FIND(Graph_neighbors_count) && FIND(Group_free) && FIND(Group_size) &&
         FIND(Group_translate_ranks) && FIND(Query_thread) && FIND(Status_set_elements_x) &&
         FIND(Topo_test) && FIND(Type_get_envelope) && FIND(Type_size_x);
}

enum mpi_family identify_library(char version[VERSION_BYTES]) {
  version[0] = '\0';
  mpi_function describe = find_next(MARK_OF_MPI);
  if (!describe) return FAMILY_UNKNOWN;
  static char description[32768];  // MPI_MAX_LIBRARY_VERSION_STRING is 8192 in MPICH
  int length = 0;
  describe(description, &length);
  snprintf(version, VERSION_BYTES, "%.*s", (int)strcspn(description, "\n"), description);
  enum mpi_family family = family_of(version);
  int library = -1;
  identified = family == FAMILY_UNKNOWN ? NULL : abi_of(family, describe, &library);
  return identified && find_queries(library) ? family : FAMILY_UNKNOWN;
}

bool library_has_started(void) {
  int started = 0;
  return pmpi.Initialized(&started) == 0 && started;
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
  if (family == FAMILY_UNKNOWN) return false;
  abi = *identified;
  return (!abi.open_mpi || find_open_mpi_handles()) && status_layout_holds();
}

static bool is_predefined(word type) {
  if (identified == &STANDARD_ABI) return type < STANDARD_PREDEFINED_HANDLES;
  if (identified == &MPICH_ABI) return type >> 30 == 1;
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
