// `laggard run`: marks the start of a launch, preloads the library, and becomes the command. As no
// process stays in between, streams, signals, terminal and exit status are the command's own.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/directory.h"
#include "common/process.h"
#include "launch/environment.h"
#include "launch/mark.h"

enum { EXIT_USAGE = 2, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

static const char HELP[] =
    "Usage: laggard run [--job NAME] -- COMMAND...\n"
    "Run mpirun, mpiexec or srun with the probe and launch timing.\n"
    "      --job NAME   The name to find the job under, as in `laggard report NAME`.\n"
    "  -h, --help       Show this help message and exit.\n";

static _Noreturn void refuse(const char *problem, const char *word) {
  fprintf(stderr, "laggard: %s%s; use laggard run [--job NAME] -- mpirun ...\n", problem, word);
  exit(EXIT_USAGE);
}

// Returns the command.
static char **read_options(char **words) {
  for (; *words && **words == '-'; words++) {
    const char *name = NULL;
    if (strcmp(*words, "--") == 0) return words + 1;
    if (strcmp(*words, "-h") == 0 || strcmp(*words, "--help") == 0) exit(fputs(HELP, stdout) < 0);
    if (strncmp(*words, "--job=", strlen("--job=")) == 0) {
      name = *words + strlen("--job=");
    } else if (strcmp(*words, "--job") == 0) {
      name = *++words;
    } else {
      refuse("There is no option ", *words);
    }
    if (!name || !*name || strcmp(name, "--") == 0) refuse("A name must follow ", "--job");
    set_variable("LAGGARD_JOB", name);
  }
  return words;
}

// The user's own entries stay in front, where a sanitiser or another MPI tool needs to be.
static char *appended(char *list, const char *entry) {
  char *longer;
  if (list && strstr(list, entry)) return list;
  return asprintf(&longer, "%s%s%s", list ? list : "", list && *list ? ":" : "", entry) < 0
             ? list
             : longer;
}

// Returns the library's entry in LD_PRELOAD, or NULL if it cannot be preloaded.
static const char *preload(void) {
  static char library[PATH_MAX + sizeof LIBRARY_NAME];
  char self[PATH_MAX] = "";
  if (readlink("/proc/self/exe", self, sizeof self - 1) < 0) return NULL;
  int folder_length = (int)(file_name(self) - self);
  snprintf(library, sizeof library, "%.*s%s", folder_length, self, LIBRARY_NAME);
  if (access(library, R_OK) != 0 || strchr(library, ':')) return NULL;
  // LD_PRELOAD splits at spaces, and LD_LIBRARY_PATH does not.
  bool by_search = strchr(library, ' ');
  set_variable(RUNNER, by_search ? self : NULL);
  if (by_search) {
    self[folder_length] = '\0';
    set_variable("LD_LIBRARY_PATH", appended(getenv("LD_LIBRARY_PATH"), self));
  }
  const char *entry = by_search ? LIBRARY_NAME : library;
  set_variable("LD_PRELOAD", appended(getenv("LD_PRELOAD"), entry));
  return entry;
}

// A preload that the command line sets for the ranks would replace the one in the environment.
static void join_ranks_preload(char **words, const char *entry) {
  for (; words[0] && words[1]; words++) {
    bool hydra = strcmp(words[0], "-genv") == 0 || strcmp(words[0], "-env") == 0;
    if (!hydra && strcmp(words[0], "-x") != 0) continue;
    if (strncmp(words[1], "LD_PRELOAD=", strlen("LD_PRELOAD=")) == 0) {
      words[1] = appended(words[1], entry);
    } else if (hydra && strcmp(words[1], "LD_PRELOAD") == 0 && words[2]) {
      words[2] = appended(words[2], entry);
    }
  }
}

static void mark_command(uint64_t started_ns) {
  char directory[PATH_MAX], claim[PATH_MAX + 40];
  struct mark mark;
  begin_new_run();
  set_variable(STAGE, STAGE_COMMAND);
  begin_mark(&mark, "command", started_ns, NULL);
  bool published = find_directory(directory, true) && publish_mark(&mark, true);
  if (published) snprintf(claim, sizeof claim, "%zu:%d:%s", mark.facts.used, mark.fd, mark.path);
  set_variable(COMMAND_MARK, published ? claim : NULL);
}

static int become(char **command) {
  execvp(command[0], command);
  int cause = errno;
  fprintf(stderr, "laggard: Cannot run %s: %s.\n", command[0], strerror(cause));
  return cause == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

int main(int argc, char **argv) {
  uint64_t started_ns = monotonic_ns();
  // How a hop starts its daemon when the library's path cannot stand in LD_PRELOAD.
  if (argc > 2 && strcmp(argv[1], "--preload") == 0) {
    preload();
    return become(argv + 2);
  }
  char **command = read_options(argv + 1);
  if (!*command) refuse("There is no command to run", "");
  if (switched_off()) return become(command);
  const char *entry = preload();
  if (entry) {
    join_ranks_preload(command, entry);
    mark_command(started_ns);
  } else {
    fprintf(stderr, "laggard: The job runs unmonitored, as " LIBRARY_NAME
                    " is not beside laggard-run or has a colon in its path.\n");
  }
  return become(command);
}
