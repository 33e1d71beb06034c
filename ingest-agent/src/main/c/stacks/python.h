// Python's own frames, from py-spy. It reads the process's memory and, as run here, never stops it.
#ifndef LAGGARD_PYTHON_H
#define LAGGARD_PYTHON_H

#include "stacks/protocol.h"

// The period with which a process is watched from now on; 0 if it no longer is.
void pace_python(pid_t pid, uint64_t period_ns);

// The process has been seen in an interpreter.
void note_python(pid_t pid);

// Prints the recordings that have ended.
void print_python(void);

#endif
