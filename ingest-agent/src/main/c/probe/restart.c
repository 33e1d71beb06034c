#include "probe/restart.h"

#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "launch/environment.h"
#include "probe/base.h"

// From the loader: where the kernel left argc, the arguments and the environment.
extern word *__libc_stack_end;

static const char PRELOAD_IS[] = "LD_PRELOAD=";

// Not so for a script, under valgrind, or where the loader was called by name.
static bool was_started_directly(const char *path) {
  struct stat named, running;
  return getauxval(AT_BASE) && stat(path, &named) == 0 && stat("/proc/self/exe", &running) == 0 &&
         named.st_dev == running.st_dev && named.st_ino == running.st_ino;
}

static void restart_if_listed(const char *path, char **arguments, char **setting) {
  char *original = *setting, list[strlen(original) + 1], others[sizeof list], *rest;
  char *start = stpcpy(others, PRELOAD_IS), *end = start;
  bool listed = false;
  strcpy(list, original + strlen(PRELOAD_IS));
  for (char *entry = strtok_r(list, ": ", &rest); entry; entry = strtok_r(NULL, ": ", &rest)) {
    if (strcmp(basename(entry), LIBRARY_NAME) == 0) {
      listed = true;
    } else {
      end = stpcpy(stpcpy(end, end == start ? "" : ":"), entry);
    }
  }
  if (!listed) return;
  *setting = others;
  execve(path, arguments, environ);
  *setting = original;
}

void restart_without_probe(void) {
  const char *path = (const char *)getauxval(AT_EXECFN);
  char **arguments = (char **)(__libc_stack_end + 1);
  if (arguments + *__libc_stack_end + 1 != environ || !was_started_directly(path)) return;
  for (char **setting = environ; *setting; setting++) {
    if (strncmp(*setting, PRELOAD_IS, strlen(PRELOAD_IS)) == 0) {
      restart_if_listed(path, arguments, setting);
    }
  }
}
