// A SPANK plugin that, as Pyxis does, gives a task other files than the host's: it hides $HIDDEN.
#define _GNU_SOURCE
#include <limits.h>
#include <sched.h>
#include <slurm/spank.h>
#include <sys/mount.h>

SPANK_PLUGIN(container, 1)

int slurm_spank_task_init(spank_t step, int count, char **arguments) {
  (void)count, (void)arguments;
  char folder[PATH_MAX];
  if (spank_getenv(step, "HIDDEN", folder, sizeof folder) != ESPANK_SUCCESS) return 0;
  return unshare(CLONE_NEWNS) || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) ||
                 mount("tmpfs", folder, "tmpfs", 0, NULL)
             ? -1
             : 0;
}
