// Which run a process belongs to, worked out from its environment alone.
#ifndef LAGGARD_IDENTITY_H
#define LAGGARD_IDENTITY_H

#include "common/facts.h"

enum { TOKEN_BYTES = 96, RUN_TAG_BYTES = 32 };

struct identity {
  // "open-mpi-4", "open-mpi-5", "mpich-hydra", "intel-hydra" or "srun"; NULL for any other.
  const char *launcher;
  // Equal in all processes of one mpirun or srun, on every node, and different in the next:
  // "slurm-JOB-STEP-RESTARTS" under srun, else "launch-HASH".
  char world[TOKEN_BYTES];
  int rank;        // -1 when the launcher does not say
  int size;        // 0 when it does not say
  int local_size;  // ranks on this node; 0 when it does not say
};

struct identity read_identity(void);

// ".UID-HASH", which comes before the suffix in the names of all files of one run. By it an agent
// that has a backlog takes a few runs at a time, without opening the others' files.
void tag_run(char tag[RUN_TAG_BYTES], const struct identity *identity);

// Adds those that are known of:
//   run       $LAGGARD_RUN, else `world`. With the cluster and the file's owner it makes the run id
//   world     differs within one run if `laggard run` was given a script that launches twice
//   launcher
//   name      $LAGGARD_JOB, else the scheduler's job name
//   cpus      the process's affinity, as in Cpus_allowed_list
//   warnings  $LAGGARD_WARNINGS
//   job, step, restarts, array_job, array_task, account, partition
void add_identity_facts(struct facts *facts, const struct identity *identity);

#endif
