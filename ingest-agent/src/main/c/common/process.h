// What /proc says about a process, and the clock that all files use.
#ifndef LAGGARD_PROCESS_H
#define LAGGARD_PROCESS_H

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

uint64_t monotonic_ns(void);

// Reads the start of /proc/PID/NAME and ends it with two NULs. Returns its length, 0 on failure.
size_t read_process_file(pid_t pid, const char *name, char *buffer, size_t capacity);

// 0 when unknown.
pid_t parent_of(pid_t pid);

// When a process was forked, on the monotonic clock and rounded down to 10 ms; else now.
uint64_t process_started_ns(pid_t pid);

#endif
