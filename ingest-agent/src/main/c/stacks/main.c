// Starts the namer, and carries out the agent's commands. protocol.h describes them.
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "stacks/channel.h"
#include "stacks/namer.h"
#include "stacks/privilege.h"
#include "stacks/sampler.h"

enum { LINE_BYTES = 64, PIPE_BYTES = 1 << 20 };

static char input[4096];
static size_t input_bytes;

// False at the end of the input.
static bool read_input(void) {
  ssize_t more = read(STDIN_FILENO, input + input_bytes, sizeof input - input_bytes);
  if (more > 0) input_bytes += (size_t)more;
  return more > 0;
}

static bool take_line(char line[LINE_BYTES]) {
  char *end = memchr(input, '\n', input_bytes);
  if (!end) return false;
  snprintf(line, LINE_BYTES, "%.*s", (int)(end - input), input);
  input_bytes -= (size_t)(end + 1 - input);
  memmove(input, end + 1, input_bytes);
  return true;
}

static uint64_t own_cpu_ns(void) {
  struct timespec time;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static bool obey(const char *line) {
  pid_t pid;
  uint32_t micros;
  uint64_t address;
  if (sscanf(line, "watch %d %" SCNu32, &pid, &micros) == 2) {
    watch_rank(pid, micros * UINT64_C(1000));
  } else if (sscanf(line, "site %d %" SCNx64, &pid, &address) == 2) {
    tell_namer(&(struct message){.subject = SITE, .pid = pid, .address = address}, NULL);
  } else if (strcmp(line, "report") == 0) {
    book_watched_time();
    tell_namer(&(struct message){.subject = REPORT, .ns = own_cpu_ns()}, NULL);
  } else {
    return false;
  }
  return true;
}

static int serve(int namer) {
  open_channel(namer);
  for (char line[LINE_BYTES];;) {
    while (take_line(line)) {
      if (!obey(line)) return 2;
    }
    struct pollfd ends[] = {{.fd = STDIN_FILENO, .events = POLLIN}, {.fd = namer}};
    poll(ends, 2, look_at_due_ranks());
    if (ends[1].revents) return 1;
    if (ends[0].revents && !read_input()) return 0;
  }
}

static int fail(const char *why) {
  fprintf(stderr, "laggard-stacks: %s\n", why);
  return 1;
}

int main(void) {
  char line[LINE_BYTES];
  while (!take_line(line)) {
    if (!read_input()) return 0;
  }
  uid_t uid;
  pid_t pid;
  if (sscanf(line, "owner %u %d", &uid, &pid) != 2) return fail("only laggard's agent runs this");
  if (!become_owner(uid, pid)) return fail("cannot act for the owner of this job");
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return fail("cannot make a pipe");
  fcntl(ends[1], F_SETPIPE_SZ, PIPE_BYTES);
  pid_t namer = fork();
  if (namer < 0) return fail("cannot start a process");
  if (namer == 0) {
    close(ends[1]);
    return dup2(ends[0], STDIN_FILENO) == STDIN_FILENO && confine() ? run_namer() : 1;
  }
  close(ends[0]);
  int status = serve(ends[1]);
  kill(namer, SIGKILL);
  waitpid(namer, NULL, 0);
  return status;
}
