#include "launch/hop.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/directory.h"
#include "common/process.h"
#include "launch/environment.h"
#include "launch/mark.h"
#include "launch/program_start.h"
#include "launch/relay.h"
#include "launch/remote_command.h"
#include "launch/task.h"

#define TOKEN "\036laggard:%" PRIx64 "\n"

static void add_hop_id(struct mark *mark, uint64_t hop_id) {
  char text[24];
  snprintf(text, sizeof text, "%" PRIx64, hop_id);
  add_fact(&mark->facts, "hop", text);
}

// Ends when the remote shell has closed its standard error, and no sooner: that would break it.
static _Noreturn void watch_hop(int errors, const char *target, uint64_t hop_id) {
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, NULL);
  keep_only_relay_descriptors(errors);
  struct mark mark;
  begin_mark(&mark, "hop", program_started_ns(), NULL);
  add_hop_id(&mark, hop_id);
  add_fact(&mark.facts, "target", target);
  publish_mark(&mark, false);
  char token[32];
  snprintf(token, sizeof token, TOKEN, hop_id);
  bool arrived = relay_until(token);
  append_number(&mark, arrived ? "arrived" : "ended", monotonic_ns());
  close(mark.fd);
  relay_until(NULL);
  _exit(0);
}

// The relay is a grandchild, so that a wrapper script's `wait` does not wait for it.
static bool start_relay(const char *target, uint64_t hop_id) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return false;
  pid_t child = ends[0] > STDERR_FILENO ? fork() : -1;
  if (child == 0) {
    pid_t relay = fork();
    if (relay == 0) watch_hop(ends[0], target, hop_id);
    _exit(relay < 0);
  }
  int status = 0;  // stays so if SIGCHLD is ignored
  if (child > 0) waitpid(child, &status, 0);
  bool started = child > 0 && status == 0 && dup2(ends[1], STDERR_FILENO) >= 0;
  close(ends[0]);
  close(ends[1]);
  return started;
}

void time_hop(int argc, char **argv, int daemon_at) {
  char program[PATH_MAX] = "";
  if (switched_off() || readlink("/proc/self/exe", program, sizeof program - 1) < 0) return;
  set_variable(STAGE, STAGE_HOP);
  uint64_t hop_id = random_id() | 1;
  // ssh joins its words anyway, and is slow to load twice. A wrapper may need them apart.
  bool is_ssh = strcmp(file_name(program), "ssh") == 0;
  char **changed = with_hop(argc, argv, daemon_at, hop_id, is_ssh);
  if (!changed || !start_relay(argv[daemon_at - 1], hop_id)) return;
  if (is_ssh) {
    argv[daemon_at] = changed[daemon_at];
  } else {
    execv(program, changed);
  }
}

// With `ssh -t` or 2>&1 the token would pass the relay by, and turn up in the job's output.
static bool errors_travel_apart(void) {
  struct stat output, errors;
  if (fstat(STDERR_FILENO, &errors) != 0) return false;
  return fstat(STDOUT_FILENO, &output) != 0 || output.st_ino != errors.st_ino;
}

void mark_daemon(int argc, char **argv) {
  uint64_t hop_id = unpack_hop();
  if (hop_id && errors_travel_apart()) dprintf(STDERR_FILENO, TOKEN, hop_id);
  if (!getenv("LAGGARD_RUN") || switched_off()) return;
  set_variable(STAGE, STAGE_LAUNCH);
  struct mark mark;
  begin_mark(&mark, "daemon", program_started_ns(), NULL);
  if (hop_id) add_hop_id(&mark, hop_id);
  if (hop_id) add_fact(&mark.facts, "subtree", option_value(argc, argv, "--subtree-size"));
  if (add_slurm_step(&mark)) add_fact(&mark.facts, "step", getenv("SLURM_STEP_ID"));
  publish_mark(&mark, true);
}
