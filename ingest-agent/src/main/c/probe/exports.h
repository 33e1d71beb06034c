// Takes names out of the probe's own symbol table, so that the loader and dlsym pass it by.
#ifndef LAGGARD_EXPORTS_H
#define LAGGARD_EXPORTS_H

#include <string.h>

#include "probe/base.h"

INLINE bool is_mpi_name(const char *name) { return strncmp(name + (*name == 'P'), "MPI_", 4) == 0; }

void withdraw_all_exports(void);

// A site and a user may each preload a probe, and a rank must be counted once.
void withdraw_later_copies(void);

// The functions that this MPI lacks. `scope` is a handle from dlopen, or NULL.
void withdraw_exports_missing_from(void *scope);

#endif
