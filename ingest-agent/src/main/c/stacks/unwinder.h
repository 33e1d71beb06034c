// Turns a copy of a stack into the places that its frames stand at.
#ifndef LAGGARD_UNWINDER_H
#define LAGGARD_UNWINDER_H

#include "stacks/places.h"
#include "stacks/protocol.h"

enum { MOST_FRAMES = 48 };

struct frames {
  int count;
  struct place *places[MOST_FRAMES];  // innermost first
};

// Ends at a signal's handler, as what that interrupted did not call it.
void unwind(const struct message *sample, const char *stack, struct frames *frames);

// NULL if no file is mapped there. A process that was seen alive may have ended since.
struct place *place_in(pid_t pid, uint64_t address);

#endif
