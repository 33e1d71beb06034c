#include "probe/symbols.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>

extern int PMPI_Get_library_version(char *, int *) __attribute__((weak));

// MARK_OF_MPI in the library that is served, if dlopen brought it.
static void *late_mark;

bool started_with_mpi(void) { return PMPI_Get_library_version != NULL; }

// NULL again if the library was closed before its first call.
static void *late_mpi(void) {
  void *mark = OBSERVE(late_mark);
  Dl_info found;
  return mark && dladdr(mark, &found) && found.dli_saddr == mark ? mark : NULL;
}

static void *find_in(void *scope, const char *name) {
  void *symbol = scope ? dlsym(scope, name) : NULL;
  return is_in_probe(symbol) ? NULL : symbol;
}

void *find_without_probe(void *scope, const char *name) {
  void *symbol = dlsym(RTLD_NEXT, name);
  return symbol ? symbol : find_in(scope, name);
}

bool serve_if_first(void *scope) {
  if (started_with_mpi() || late_mpi()) return false;
  void *mark = find_without_probe(scope, MARK_OF_MPI);
  PUBLISH(late_mark, mark);
  return mark != NULL;
}

bool passes_on_to(const char *name, const void *target) {
  int position = position_of(target);
  if (position < first_late_position) return position >= 0;
  int served = position_of(OBSERVE(late_mark));
  return position == served || (position < served && target == dlsym(RTLD_NEXT, name));
}

struct nth_library {
  int remaining;
  char path[PATH_MAX];
};

static int copy_nth_path(struct dl_phdr_info *library, size_t size, void *data) {
  (void)size;
  struct nth_library *wanted = data;
  if (wanted->remaining-- > 0) return 0;
  snprintf(wanted->path, sizeof wanted->path, "%s", library->dlpi_name);
  return 1;
}

// For libraries that were loaded unnoticed. They are opened between walks, not during one, which
// would take the loader's two locks in the wrong order.
static void *find_in_late_libraries(const char *name) {
  void *symbol = NULL;
  for (int position = first_late_position; !symbol; position++) {
    struct nth_library library = {.remaining = position};
    if (!dl_iterate_phdr(copy_nth_path, &library)) break;
    void *scope = dlopen(library.path, RTLD_LAZY | RTLD_NOLOAD);
    symbol = find_in(scope, name);
    if (scope) dlclose(scope);
  }
  return symbol;
}

static void *find(const char *name) {
  void *global = dlsym(RTLD_NEXT, name);
  if (started_with_mpi() || (global && position_of(global) < first_late_position)) return global;
  void *mark = late_mpi();
  if (!mark && (mark = find_in_late_libraries(MARK_OF_MPI))) PUBLISH(late_mark, mark);
  if (!mark) return global ? global : find_in_late_libraries(name);
  // Never closed, as the probe keeps addresses in it.
  void *served = dlopen(library_of(mark), RTLD_LAZY | RTLD_NOLOAD);
  return global && passes_on_to(name, global) ? global : find_in(served, name);
}

mpi_function find_next(const char *name) {
  int saved_errno = errno;
  void *symbol = find(name);
  dlerror();  // leaves no message behind for the application to find
  errno = saved_errno;
  return (mpi_function)symbol;
}

bool has_mpi(void) { return find_next(MARK_OF_MPI) != NULL; }

bool is_settled(mpi_function function) {
  return position_of(function) < first_late_position || has_mpi();
}

int unsupported(void) { return 16; }  // an error class in every ABI

const char *library_of(mpi_function function) {
  struct object object;
  return object_holding(function, &object) ? object.image.dlpi_name : "";
}
