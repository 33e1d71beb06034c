// A mark: the small file by which one process says what part it plays in a launch. This is the only
// description of it.
//
// It lies in the shared directory (common/directory.h) under a name that ends in .launch, and is a
// list of "key=value\0" entries. Later entries may be appended for as long as its process holds an
// F_SETLK write lock on it. The reader deletes it. Instants are CLOCK_MONOTONIC nanoseconds.
//
// The first entry is laggard-launch=1, the version. Then come `role`, `started`, the keys of
// common/identity.h, and by role:
//
//   command   `laggard run`; the first launcher appends `claimed`
//   launcher  `launcher` and the settings of common/settings.h; on exit `ended` and `status`
//   hop       `hop`, an id in hexadecimal, and `target`; later `arrived` or `ended`, and
//             `unanswered` (see unanswered.h)
//   carrier   srun or its like, as it starts the daemons of another launcher
//   daemon    `hop`, if a remote shell started it; `subtree`, Intel's count of its hosts
//   prolog    a Slurm task prolog
//   task      `rank`, `size`, `executable`
//
// The four from launcher to daemon add `pid` and `pid_namespace`, for a hop those of the remote
// shell. A process that Slurm started adds `stepd`, the instant at which the step reached this
// node, and Slurm's names for the `node` and the step's `nodes`.
#ifndef LAGGARD_MARK_H
#define LAGGARD_MARK_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "common/facts.h"
#include "common/identity.h"

struct mark {
  struct facts facts;
  char text[8192];
  char run_tag[RUN_TAG_BYTES];
  char path[PATH_MAX];
  int lowest_fd;
  int fd;  // -1 until it is published
  dev_t device;
  ino_t inode;
};

// `identity` is NULL for a process that is no task, whose environment may be that of another step.
void begin_mark(struct mark *mark, const char *role, uint64_t started_ns,
                const struct identity *identity);

void add_number(struct mark *mark, const char *key, uint64_t number);

// Writes and locks the file. With `across_exec` the lock lasts for the process, not the program.
// Returns false if it could not, after which append_number does nothing.
bool publish_mark(struct mark *mark, bool across_exec);

void append_number(const struct mark *mark, const char *key, uint64_t number);

#endif
