// The start of a job's processes, whether or not they ever call MPI.
#ifndef LAGGARD_TASK_H
#define LAGGARD_TASK_H

#include <stdbool.h>

#include "launch/mark.h"

// Marks this process if a launcher started it as a rank, or Slurm as a task prolog.
void mark_if_task(void);

// Adds what Slurm says of the step, if Slurm started this process. Returns whether it did.
bool add_slurm_step(struct mark *mark);

// Says which process this is, so that the agent can look for children of it that leave no mark.
void add_process(struct mark *mark, pid_t pid);

#endif
