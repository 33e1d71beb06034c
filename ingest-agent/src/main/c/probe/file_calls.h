// Ordinary file I/O: what the application reads and writes without MPI-IO.
//
// The kernel's own counters would not do. They hold no time, count sockets and pipes, and are
// closed to other users. Nor does the library export `write`, which would put it in the way of
// every shell. Only a process that has become a recorded rank has its calls led through here.
#ifndef LAGGARD_FILE_CALLS_H
#define LAGGARD_FILE_CALLS_H

#include "probe/objects.h"

// At the end of MPI_Init, on the thread that called it.
void watch_files(void);

// For an object that has just been relocated.
void watch_files_of(const struct object *object);

#endif
