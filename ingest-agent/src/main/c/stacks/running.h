// Samples of a thread while it is on a core, which the kernel takes from its timer's interrupt.
#ifndef LAGGARD_RUNNING_H
#define LAGGARD_RUNNING_H

#include <linux/perf_event.h>

#include "stacks/protocol.h"

struct running {
  struct perf_event_mmap_page *ring;  // NULL if the kernel has refused
};

void open_running(struct running *running, pid_t tid, uint64_t period_ns);
void close_running(struct running *running);

// Passes on those that have gathered, each as a copy of `sample`.
void take_running(struct running *running, struct message sample);

#endif
