#include "launch/hop.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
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
#include "launch/relay.h"
#include "launch/remote_command.h"
#include "launch/start_time.h"
#include "launch/task.h"
#include "launch/unanswered.h"

#define TOKEN "\036laggard:%" PRIx64 "\n"

static void add_hop_id(struct mark *mark, uint64_t hop_id) {
  char text[24];
  snprintf(text, sizeof text, "%" PRIx64, hop_id);
  add_fact(&mark->facts, "hop", text);
}

enum { SILENCE_MS = 5000, LOOKUP_SECONDS = 30 };

// The one hop that a relay watches.
static struct {
  struct mark mark;
  const char *target;
  pid_t shell;
  bool arrived;
} hop;

static void note_arrival(void) {
  if (!hop.arrived) append_number(&hop.mark, "arrived", monotonic_ns());
  hop.arrived = true;
}

static void read_errors(const char *bytes, size_t size) {
  // A host that lacks the library sends no token, but its loader complains.
  static const char NO_LIBRARY[] = LIBRARY_NAME "' from LD_PRELOAD";
  if (memmem(bytes, size, NO_LIBRARY, strlen(NO_LIBRARY))) note_arrival();
  if (says_unanswered(hop.target, bytes, size)) append_number(&hop.mark, "unanswered", 1);
}

// In a process of its own, as a slow resolver must not hold up the remote shell's messages.
static void look_into_silence(void) {
  if (hop.arrived || fork() != 0) return;
  close(STDIN_FILENO);
  close(STDERR_FILENO);
  sigset_t none;
  sigemptyset(&none);
  signal(SIGALRM, SIG_DFL);
  sigprocmask(SIG_SETMASK, &none, NULL);
  alarm(LOOKUP_SECONDS);
  if (seems_unanswered(hop.target, hop.shell)) append_number(&hop.mark, "unanswered", 1);
  _exit(0);
}

// Ends when the remote shell has closed its standard error, and no sooner: that would break it.
static _Noreturn void watch_hop(int errors, uint64_t hop_id) {
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, NULL);
  keep_only_relay_descriptors(errors);
  begin_mark(&hop.mark, "hop", program_started_ns(), NULL);
  add_hop_id(&hop.mark, hop_id);
  add_fact(&hop.mark.facts, "target", hop.target);
  add_process(&hop.mark, hop.shell);
  publish_mark(&hop.mark, false);
  char token[32];
  snprintf(token, sizeof token, TOKEN, hop_id);
  if (relay_until(&(struct relay_watch){token, read_errors, look_into_silence, SILENCE_MS})) {
    note_arrival();
  }
  if (!hop.arrived) append_number(&hop.mark, "ended", monotonic_ns());
  close(hop.mark.fd);
  relay_to_end();
  _exit(0);
}

// The relay is a grandchild, so that a wrapper script's `wait` does not wait for it.
static bool start_relay(const char *target, uint64_t hop_id) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return false;
  hop.target = target;
  hop.shell = getpid();
  pid_t child = ends[0] > STDERR_FILENO ? fork() : -1;
  if (child == 0) {
    pid_t relay = fork();
    if (relay == 0) watch_hop(ends[0], hop_id);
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

void mark_carrier(void) {
  if (switched_off()) return;
  struct mark mark;
  begin_mark(&mark, "carrier", program_started_ns(), NULL);
  add_process(&mark, getpid());
  publish_mark(&mark, true);
}

// With `ssh -t` or 2>&1 the token would pass the relay by, and turn up in the job's output.
static bool errors_travel_apart(void) {
  struct stat output, errors;
  if (fstat(STDERR_FILENO, &errors) != 0) return false;
  return fstat(STDOUT_FILENO, &output) != 0 || output.st_dev != errors.st_dev ||
         output.st_ino != errors.st_ino;
}

// Within the kernel's first table of 64. Open MPI 5 can miss the end of a very short task, and
// does so ten times as often if that table was grown before its daemon started its threads.
enum { DAEMON_DESCRIPTOR = 40 };

static void begin_daemon_mark(struct mark *mark) {
  begin_mark(mark, "daemon", program_started_ns(), NULL);
  mark->lowest_fd = DAEMON_DESCRIPTOR;
  add_process(mark, getpid());
}

static bool is_to_detach;

static void end_detaching(void) { is_to_detach = false; }

// A daemon that detaches lives on in its first child, which inherits no lock. If it stays attached
// after all, that child goes on to another program, and the mark dies there.
static void mark_detached_daemon(void) {
  if (!is_to_detach) return;
  is_to_detach = false;
  int saved_errno = errno;
  struct mark mark;
  begin_daemon_mark(&mark);
  publish_mark(&mark, false);
  errno = saved_errno;
}

void mark_daemon(int argc, char **argv) {
  uint64_t hop_id = unpack_hop();
  if (hop_id && errors_travel_apart()) dprintf(STDERR_FILENO, TOKEN, hop_id);
  if (!getenv("LAGGARD_RUN") || switched_off()) return;
  set_variable(STAGE, STAGE_LAUNCH);
  struct mark mark;
  begin_daemon_mark(&mark);
  if (hop_id) add_hop_id(&mark, hop_id);
  if (hop_id) add_fact(&mark.facts, "subtree", option_value(argc, argv, "--subtree-size"));
  if (add_slurm_step(&mark)) add_fact(&mark.facts, "step", getenv("SLURM_STEP_ID"));
  publish_mark(&mark, true);
  is_to_detach = strcmp(file_name(argv[0]), "prted") == 0;
  for (int i = 1; i < argc; i++) is_to_detach |= strcmp(argv[i], "--daemonize") == 0;
  if (is_to_detach) pthread_atfork(NULL, end_detaching, mark_detached_daemon);
}
