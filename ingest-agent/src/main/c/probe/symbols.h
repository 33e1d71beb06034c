// Finds the functions that the application would have called without the probe.
#ifndef LAGGARD_SYMBOLS_H
#define LAGGARD_SYMBOLS_H

#include "probe/base.h"

// NULL if no loaded library has it.
mpi_function find_next(const char *name);

// The same, but quick to fail: it looks only where find_next has found MPI before.
mpi_function find_in_known_mpi(const char *name);

// Stands in for a function that a program found with dlsym, although its MPI has none.
int unsupported(void);

bool is_in_probe(const void *address);

// The path of the library that holds a function; empty when unknown.
const char *library_of(mpi_function function);

#endif
