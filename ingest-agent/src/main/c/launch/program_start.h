#ifndef LAGGARD_PROGRAM_START_H
#define LAGGARD_PROGRAM_START_H

#include <stdint.h>

// When this program had been loaded, on the monotonic clock. A script that ends in `exec` is older.
uint64_t program_started_ns(void);

#endif
