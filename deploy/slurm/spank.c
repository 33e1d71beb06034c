// A SPANK plugin that does the work of task-prolog, for sites whose tasks run in containers, where
// Slurm would not find a prolog. Build it for each release of Slurm:
//   cc -shared -fPIC -o /etc/slurm/laggard.so spank.c
// and make this the last line of plugstack.conf, so that it sees what the container sees:
//   optional /etc/slurm/laggard.so
#include <slurm/spank.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef LIBRARY
#define LIBRARY "/usr/lib/laggard/live/liblaggard.so"
#define DIRECTORY "/run/laggard"
#endif

SPANK_PLUGIN(laggard, 1)

enum { VALUE_BYTES = 8192 };

// Read on the host, before a container hides the site's files.
static bool site_wants_it;

static bool is_listed(const char *partition) {
  FILE *list = fopen("/etc/laggard/partitions", "re");
  if (!list) return true;
  char name[256];
  bool found = false;
  while (!found && fscanf(list, "%255s", name) == 1) found = strcmp(name, partition) == 0;
  fclose(list);
  return found;
}

static bool user_wants_it(spank_t step) {
  char off[VALUE_BYTES] = "";
  spank_getenv(step, "LAGGARD_OFF", off, sizeof off);
  if (!*off) spank_getenv(step, "SLURM_LAGGARD_OFF", off, sizeof off);
  return !*off || strcmp(off, "0") == 0;
}

int slurm_spank_init(spank_t step, int count, char **arguments) {
  (void)count, (void)arguments;
  if (spank_remote(step)) {
    char partition[256] = "";
    spank_getenv(step, "SLURM_JOB_PARTITION", partition, sizeof partition);
    site_wants_it = access("/etc/laggard/off", F_OK) != 0 && is_listed(partition);
  } else if (getenv("LAGGARD_OFF")) {
    // In srun and sbatch, whose --export drops all but SLURM_ variables.
    setenv("SLURM_LAGGARD_OFF", getenv("LAGGARD_OFF"), 1);
  }
  return 0;
}

// It always succeeds, as a plugin that fails ends the job.
int slurm_spank_task_init(spank_t step, int count, char **arguments) {
  (void)count, (void)arguments;
  char preload[VALUE_BYTES + sizeof LIBRARY] = "";
  if (spank_getenv(step, "LD_PRELOAD", preload, VALUE_BYTES) == ESPANK_NOSPACE) return 0;
  char *entry = strstr(preload, LIBRARY);
  bool usable = access(LIBRARY, R_OK) == 0 && access(DIRECTORY, W_OK) == 0;
  if (entry && !usable) {
    // Inherited from the batch script. Every program would complain of it.
    memmove(entry, entry + strlen(LIBRARY), strlen(entry + strlen(LIBRARY)) + 1);
    spank_setenv(step, "LD_PRELOAD", preload, 1);
  } else if (usable && !strstr(preload, "liblaggard.so") && site_wants_it && user_wants_it(step)) {
    // The user's own entries stay in front, where a sanitiser needs to be.
    strcat(preload, *preload ? ":" LIBRARY : LIBRARY);
    spank_setenv(step, "LD_PRELOAD", preload, 1);
  }
  return 0;
}
