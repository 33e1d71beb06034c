// The stack of a thread that is off its core, which /proc gives without waking it.
#ifndef LAGGARD_SLEEPING_H
#define LAGGARD_SLEEPING_H

#include "stacks/protocol.h"

struct sleeping {
  int system_call;
  int status;
};

// `folder` is the thread's, in /proc.
void open_sleeping(struct sleeping *sleeping, int folder);
void close_sleeping(struct sleeping *sleeping);

enum wakefulness { AWAKE, NOT_AWAKE, GONE };

// Passes its stack on if the thread sleeps.
enum wakefulness take_sleeping(const struct sleeping *sleeping, int memory, struct message sample);

#endif
