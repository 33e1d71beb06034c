// A bounded list of "key=value\0" entries, ended by an empty one.
#ifndef LAGGARD_FACTS_H
#define LAGGARD_FACTS_H

#include <stddef.h>

struct facts {
  char *text;  // zeroed by the caller
  size_t capacity;
  size_t used;
};

// Leaves out a value that is NULL or empty or does not fit, and cuts one at 1,023 bytes.
void add_fact(struct facts *facts, const char *key, const char *value);

#endif
