// The TCP ports on which the MPI library listens. A connection to one of them joins two ranks, so
// an agent that may not see a rank's descriptors can tell MPI's TCP from any other.
#ifndef LAGGARD_PROBE_LISTENERS_H
#define LAGGARD_PROBE_LISTENERS_H

#include "common/facts.h"

enum { LISTENER_FACT_BYTES = 256 };

// Before MPI_Init: what listens already is the application's, or was inherited.
void note_other_listeners(void);

// After MPI_Init.
void add_listener_fact(struct facts *facts);

#endif
