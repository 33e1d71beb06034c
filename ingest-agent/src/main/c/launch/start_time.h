#ifndef LAGGARD_START_TIME_H
#define LAGGARD_START_TIME_H

#include <stdint.h>

void note_program_start(void);

// When this program had been loaded, on the monotonic clock. A script that ends in `exec` is older.
uint64_t program_started_ns(void);

#endif
