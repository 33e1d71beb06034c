#include "stacks/python.h"

#include <fcntl.h>
#include <regex.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/process.h"
#include "stacks/symbols.h"

enum {
  // py-spy takes as long to start as a hundred of its samples.
  SAMPLES_IN_A_RECORDING = 100,
  MOST_PYTHON_FRAMES = 8,
  MOST_STACKS = 64,
  NOT_FOUND = 127,
  RECORDING_FILE = 3,
  // It notices an interruption at its next sample.
  LONGEST_WIND_UP_NS = 400000000,
  WIND_UP_CHECK_MICROS = 10000,
};

// py-spy cannot tell what native code a line waits in, so its text has to.
static const char MPI_METHODS[] =
    "\\.(i?(all)?(reduce|gather|scatter)[a-z_]*|i?(alltoall[vw]?|bcast|barrier|probe|[bs]?send|"
    "recv)"
    "|sendrecv(_replace)?|(wait|test)(all|any|some)?|fence) *\\(";

struct spy {
  pid_t pid;  // 0 in a free entry
  uint64_t period_ns;
  bool wanted;
  pid_t recorder;  // 0 while there is none
  uint64_t interrupted_ns;
  FILE *recording;
};

static struct spy spies[2 * MOST_WATCHED];
static bool lacks_py_spy;

static struct spy *spy_on(pid_t pid) {
  for (struct spy *spy = spies; spy < spies + 2 * MOST_WATCHED; spy++) {
    if (spy->pid == pid) return spy;
  }
  return NULL;
}

static _Noreturn void run_py_spy(const struct spy *spy, int recording) {
  unsigned rate = (unsigned)(1000000000 / spy->period_ns) + 1;
  char pid[16], hertz[16], seconds[16];
  snprintf(pid, sizeof pid, "%d", spy->pid);
  snprintf(hertz, sizeof hertz, "%u", rate);
  snprintf(seconds, sizeof seconds, "%u", SAMPLES_IN_A_RECORDING / rate + 1);
  prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0);
  int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
    if (dup2(nowhere, stream) != stream) _exit(1);
  }
  if (dup2(recording, RECORDING_FILE) < 0 || fcntl(RECORDING_FILE, F_SETFD, 0) != 0) _exit(1);
  execlp("py-spy", "py-spy", "record", "--nonblocking", "--idle", "--full-filenames", "--format",
         "raw", "--output", "/proc/self/fd/3", "--pid", pid, "--rate", hertz, "--duration", seconds,
         NULL);
  _exit(NOT_FOUND);
}

static void start_recording(struct spy *spy) {
  if (lacks_py_spy || spy->recorder || !spy->period_ns) return;
  spy->recording = fdopen(memfd_create("recording", MFD_CLOEXEC), "r");
  if (!spy->recording) return;
  pid_t recorder = fork();
  if (recorder == 0) run_py_spy(spy, fileno(spy->recording));
  if (recorder > 0) {
    spy->recorder = recorder;
  } else {
    fclose(spy->recording);
  }
}

void pace_python(pid_t pid, uint64_t period_ns) {
  struct spy *spy = spy_on(pid) ? spy_on(pid) : spy_on(0);
  if (!spy) return;
  if (spy->recorder) {
    kill(spy->recorder, SIGINT);  // it writes what it has
    spy->interrupted_ns = monotonic_ns();
  }
  spy->pid = pid;
  spy->period_ns = period_ns;
}

void note_python(pid_t pid) {
  struct spy *spy = spy_on(pid);
  if (spy && !spy->wanted) {
    spy->wanted = true;
    start_recording(spy);
  }
}

static bool calls_mpi(pid_t pid, const char *file, int number) {
  static regex_t methods;
  static bool compiled;
  if (!compiled)
    compiled = regcomp(&methods, MPI_METHODS, REG_EXTENDED | REG_ICASE | REG_NOSUB) == 0;
  char text[4096];
  snprintf(text, sizeof text, "/proc/%d/%s/%s", pid, *file == '/' ? "root" : "cwd", file);
  struct stat status;
  FILE *source = stat(text, &status) == 0 && S_ISREG(status.st_mode) ? fopen(text, "re") : NULL;
  if (!source) return false;
  while (number > 0 && fgets(text, sizeof text, source))
    number -= strchr(text, '\n') || feof(source);
  fclose(source);
  return compiled && number == 0 && regexec(&methods, text, 0, NULL, 0) == 0;
}

// A line is "outermost (file:line);...;innermost (file:line) count".
static void print_stack(pid_t pid, char *line) {
  char *count = strrchr(line, ' ');
  // The other threads start there.
  if (!count || strncmp(line, "_bootstrap (", strlen("_bootstrap (")) == 0) return;
  *count++ = '\0';
  int printed = 0;
  for (char *frame = NULL; frame != line && printed < MOST_PYTHON_FRAMES; printed++) {
    frame = strrchr(line, ';') ? strrchr(line, ';') : line;
    char *file = strstr(frame, " ("), *number = strrchr(frame, ':');
    if (!file || number < file) break;
    *file = *number = '\0';
    file += strlen(" (");
    if (printed == 0) {
      printf("python\t%d\t%d\t%d", pid, atoi(count), calls_mpi(pid, file, atoi(number + 1)));
    }
    print_field(stdout, frame + (frame != line));
    print_field(stdout, file);
    printf("\t%d", atoi(number + 1));
    *frame = '\0';
  }
  if (printed > 0) putchar('\n');
}

static void collect(struct spy *spy) {
  int status;
  while (waitpid(spy->recorder, &status, WNOHANG) != spy->recorder) {
    if (monotonic_ns() - spy->interrupted_ns >= LONGEST_WIND_UP_NS) return;
    usleep(WIND_UP_CHECK_MICROS);
  }
  lacks_py_spy |= WIFEXITED(status) && WEXITSTATUS(status) == NOT_FOUND;
  char *line = NULL;
  size_t room = 0;
  for (int i = 0; i < MOST_STACKS && getline(&line, &room, spy->recording) > 0; i++) {
    print_stack(spy->pid, line);
  }
  free(line);
  fclose(spy->recording);
  spy->recorder = 0;
}

void print_python(void) {
  for (struct spy *spy = spies; spy < spies + 2 * MOST_WATCHED; spy++) {
    if (spy->recorder) collect(spy);
    if (spy->wanted) start_recording(spy);
    if (!spy->recorder && !spy->period_ns) *spy = (struct spy){0};
  }
  if (lacks_py_spy) puts("lacks\tpy_spy");
}
