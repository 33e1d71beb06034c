#include "probe/symbols.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>

// The handle through which a locally loaded MPI was last found. It is never closed.
static void *local_scope;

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

bool is_in_probe(const void *address) {
  Dl_info theirs, ours;
  return dladdr(address, &theirs) && dladdr(&local_scope, &ours) &&
         theirs.dli_fbase == ours.dli_fbase;
}

static void *find_in(void *scope, const char *name) {
  void *symbol = scope ? dlsym(scope, name) : NULL;
  return symbol && !is_in_probe(symbol) ? symbol : NULL;
}

// Interpreters load MPI with RTLD_LOCAL, where RTLD_NEXT does not look. Libraries are opened
// between walks, not during one, which would take the loader's two locks in the wrong order.
static void *find_in_local_libraries(const char *name) {
  for (int n = 1;; n++) {  // 0 is the program
    struct nth_library library = {.remaining = n};
    if (!dl_iterate_phdr(copy_nth_path, &library)) return NULL;
    void *scope = dlopen(library.path, RTLD_LAZY | RTLD_NOLOAD);
    void *symbol = find_in(scope, name);
    if (symbol) {
      PUBLISH(local_scope, scope);
      return symbol;
    }
    if (scope) dlclose(scope);
  }
}

static mpi_function find(const char *name, bool everywhere) {
  int saved_errno = errno;
  void *symbol = dlsym(RTLD_NEXT, name);
  if (!symbol) symbol = find_in(OBSERVE(local_scope), name);
  if (!symbol && everywhere) symbol = find_in_local_libraries(name);
  dlerror();  // leaves no message behind for the application to find
  errno = saved_errno;
  return (mpi_function)symbol;
}

mpi_function find_next(const char *name) { return find(name, true); }

mpi_function find_in_known_mpi(const char *name) { return find(name, false); }

int unsupported(void) { return 16; }  // an error class in every ABI

const char *library_of(mpi_function function) {
  Dl_info found;
  return dladdr((void *)function, &found) && found.dli_fname ? found.dli_fname : "";
}
