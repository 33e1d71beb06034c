// The loader binds every reference to a wrapped function to the probe. That is wrong for a weak
// reference that would have been NULL, by which a program tells what its MPI has, and for a module
// that brings another MPI, or a serial stand-in, than the one the probe serves.
#ifndef LAGGARD_REFERENCES_H
#define LAGGARD_REFERENCES_H

#include "probe/objects.h"

// Of an object that came with the program.
bool has_false_references(const struct object *object);

// Gives such references the value they have without the probe. Call it only before the object's
// code has run, which may test a reference once and use it later.
void correct_references(const struct object *object);

#endif
