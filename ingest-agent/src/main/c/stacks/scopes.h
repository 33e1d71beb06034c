// The source lines of an address, through the functions that were inlined there.
#ifndef LAGGARD_SCOPES_H
#define LAGGARD_SCOPES_H

#include <elfutils/libdwfl.h>
#include <stdint.h>

enum { MOST_SCOPES = 12 };

// What is unknown is NULL or 0.
struct scope {
  const char *function;
  const char *file;
  int line;
};

// Fills in at least one, innermost first, and returns how many. The last is left without its
// function's name. `entry` remembers that function for other addresses in it; at first it is 0.
int find_scopes(Dwfl_Module *module, uint64_t offset, Dwarf_Off *entry,
                struct scope scopes[MOST_SCOPES]);

#endif
