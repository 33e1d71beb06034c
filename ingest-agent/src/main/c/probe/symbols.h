// Finds the functions that the application would have called without the probe.
//
// The probe passes each function on to one place, so it serves one MPI: the program's own, or else
// the first that dlopen brings. references.c leads the callers of any other around it.
#ifndef LAGGARD_SYMBOLS_H
#define LAGGARD_SYMBOLS_H

#include "probe/objects.h"

// Every MPI has this function, while tools and serial stand-ins do not.
#define MARK_OF_MPI "PMPI_Get_library_version"

// Where the probe passes a call on to; NULL if nowhere.
mpi_function find_next(const char *name);

// Whether there is an MPI to serve.
bool has_mpi(void);
bool started_with_mpi(void);

// Whether find_next will always give this answer.
bool is_settled(mpi_function function);

// What a name would mean without the probe. `scope` is a handle from dlopen, or NULL.
void *find_without_probe(void *scope, const char *name);

// Returns whether this scope brings the MPI that the probe serves from now on.
bool serve_if_first(void *scope);

// Whether the probe passes calls of `name` on to `target`, now and later. Opens no library.
bool passes_on_to(const char *name, const void *target);

// Stands in for a function that a program has found in the probe, although there is none behind it.
int unsupported(void);

// The path of the library that holds a function; empty when unknown.
const char *library_of(mpi_function function);

#endif
