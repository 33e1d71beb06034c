#include "launch/launcher.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/directory.h"
#include "common/process.h"
#include "common/settings.h"
#include "launch/environment.h"
#include "launch/mark.h"
#include "launch/srun_export.h"
#include "launch/start_time.h"
#include "launch/task.h"

// The agent refuses a mark of more than 128 entries.
enum { MOST_SETTINGS = 64 };

static struct mark launcher_mark;
static pid_t launcher_pid;

static bool starts_with_any(const char *text, const char *const *prefixes) {
  for (; *prefixes; prefixes++) {
    if (strncmp(text, *prefixes, strlen(*prefixes)) == 0) return true;
  }
  return false;
}

// Launchers go by many names, which are all links to one of a few programs.
static const char *launcher_kind(const char *called) {
  static const char *const NAMES[] = {"mpirun", "mpiexec", "orterun", "prterun",
                                      "oshrun", "srun",    NULL};
  if (!starts_with_any(file_name(called), NAMES)) return NULL;
  char path[PATH_MAX] = "", sibling[PATH_MAX + 32];
  if (readlink("/proc/self/exe", path, sizeof path - 1) < 0) return NULL;
  const char *name = file_name(path);
  if (strcmp(name, "srun") == 0) return "srun";
  if (strcmp(name, "orterun") == 0) return "open-mpi-4";
  if (strcmp(name, "prte") == 0 || strcmp(name, "prterun") == 0) return "open-mpi-5";
  if (strcmp(name, "mpiexec.hydra") != 0) return NULL;
  snprintf(sibling, sizeof sibling, "%.*shydra_bstrap_proxy", (int)(name - path), path);
  return access(sibling, F_OK) == 0 ? "intel-hydra" : "mpich-hydra";
}

static bool launches_nothing(int argc, char **argv) {
  static const char *const QUESTIONS[] = {"--version", "-version", "-V", "--help", "-help", NULL};
  return argc < 2 || (argc == 2 && starts_with_any(argv[1], QUESTIONS));
}

static bool is_open_as(int fd, const char *path) {
  struct stat held, named;
  return fstat(fd, &held) == 0 && lstat(path, &named) == 0 && held.st_dev == named.st_dev &&
         held.st_ino == named.st_ino;
}

// Of several launchers in one script, the first is the one whose entry lands where the mark ended.
static bool claim_command(void) {
  const char *command = getenv(COMMAND_MARK);
  if (!command) return true;
  char *rest, claim[32], landed[sizeof claim];
  off_t size = (off_t)strtoul(command, &rest, 10);
  int inherited = *rest == ':' ? (int)strtol(rest + 1, &rest, 10) : -1;
  if (*rest != ':') return false;
  // Closing a second descriptor would drop the command's lock, and the run would seem to be over.
  bool reopened = !is_open_as(inherited, rest + 1);
  int fd = reopened ? open(rest + 1, O_RDWR | O_APPEND | O_CLOEXEC | O_NOFOLLOW) : inherited;
  if (fd < 0) return false;
  size_t length = (size_t)snprintf(claim, sizeof claim, "claimed=%d", getpid()) + 1;
  bool first = write(fd, claim, length) == (ssize_t)length &&
               pread(fd, landed, length, size) == (ssize_t)length &&
               memcmp(claim, landed, length) == 0;
  if (reopened) close(fd);
  return first;
}

// A token with no stage was chosen by the user. Any other is inherited from an earlier launch.
static bool keeps_run(void) {
  if (!getenv("LAGGARD_RUN")) return false;
  return !getenv(STAGE) || (variable_is(STAGE, STAGE_COMMAND) && claim_command());
}

static void mark_exit(int status, void *unused) {
  (void)unused;
  if (getpid() != launcher_pid) return;
  append_number(&launcher_mark, "ended", monotonic_ns());
  append_number(&launcher_mark, "status", (unsigned)status & 0xff);
}

void mark_if_launcher(int argc, char **argv) {
  const char *kind = launcher_kind(argv[0]);
  if (!kind || launches_nothing(argc, argv)) return;
  if (strcmp(kind, "srun") == 0) extend_srun_export(argc, argv);
  if (switched_off()) return;
  if (!keeps_run()) begin_new_run();
  set_variable(STAGE, STAGE_LAUNCH);
  set_variable(COMMAND_MARK, NULL);
  set_variable(NODE_DIRECTORY, NULL);
  begin_mark(&launcher_mark, "launcher", program_started_ns(), NULL);
  add_fact(&launcher_mark.facts, "launcher", kind);
  add_process(&launcher_mark, getpid());
  add_setting_facts(&launcher_mark.facts, MOST_SETTINGS);
  launcher_pid = getpid();
  if (publish_mark(&launcher_mark, false)) on_exit(mark_exit, NULL);
}
