// Runs at the start of every program that has the library preloaded, which at some sites is every
// program of every job. It finds out what part the program plays in a launch. For most the answer
// is none, and costs a few looks at the environment and no system call.
#include <errno.h>
#include <stdlib.h>

#include "launch/environment.h"
#include "launch/hop.h"
#include "launch/launcher.h"
#include "launch/remote_command.h"
#include "launch/start_time.h"
#include "launch/task.h"

static void take_part(int argc, char **argv) {
  bool in_launch = variable_is(STAGE, STAGE_LAUNCH);
  int daemon_at = in_launch ? find_daemon(argc, argv) : 0;
  if (is_daemon(argv[0])) {
    mark_daemon(argc, argv);
  } else if (daemon_at) {
    if (is_remote_shell(argc, argv, daemon_at)) {
      time_hop(argc, argv, daemon_at);
    } else {
      mark_carrier();
    }
  } else {
    if (in_launch || !getenv(STAGE)) mark_if_task();
    mark_if_launcher(argc, argv);
  }
}

// glibc hands a constructor the arguments of main.
__attribute__((constructor)) static void at_program_start(int argc, char **argv) {
  int saved_errno = errno;
  note_program_start();
  if (argc > 0 && argv[0]) take_part(argc, argv);
  errno = saved_errno;
}
