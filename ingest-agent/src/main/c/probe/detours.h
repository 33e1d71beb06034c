// Leads calls of the C library's functions through the probe, by changing the pointers that they
// go through anyway. No code is rewritten, and a pointer with an unexpected value is left alone.
#ifndef LAGGARD_DETOURS_H
#define LAGGARD_DETOURS_H

#include "probe/objects.h"

struct detour {
  const char *name;  // NULL ends a list
  void *wrapper;
  void *target;     // what the name means without the detour
  bool interposed;  // by the program or another tool
};

// stdio reads and writes inside the C library, through a table of functions. Sets each target.
bool detour_stdio(struct detour *list);

// Once, before the two below.
void find_targets(struct detour *list);

void detour_loaded_objects(const struct detour *list);

// The caller must be the thread that is loading it.
void detour_object(const struct detour *list, const struct object *object);

#endif
