// Samples the watched ranks. Nothing here stops a process or sends it a signal.
#ifndef LAGGARD_SAMPLER_H
#define LAGGARD_SAMPLER_H

#include "stacks/protocol.h"

// A period of 0 ends the watch. Another user's process is passed over.
void watch_rank(pid_t pid, uint64_t period_ns);

// Returns the milliseconds until the next is due, or -1 if none is watched.
int look_at_due_ranks(void);

void book_watched_time(void);

#endif
