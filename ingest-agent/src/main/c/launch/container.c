// A container inherits LD_PRELOAD but not the library, so each program in it would print a loader
// error, and one with another C library could fail to start. The library therefore takes itself out
// of the environment of Apptainer, Singularity and an srun for Pyxis, unless its folder is bound
// into the container.
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "launch/environment.h"

enum runtime { NO_CONTAINER, APPTAINER, SINGULARITY, PYXIS };

// The value of --NAME=VALUE or --NAME VALUE at this place.
static const char *option_at(char **word, const char *name) {
  size_t length = strlen(name);
  if (strncmp(*word, name, length) != 0) return NULL;
  return (*word)[length] == '=' ? *word + length + 1 : (*word)[length] ? NULL : word[1];
}

static enum runtime runtime_of(char **argv) {
  const char *name = file_name(argv[0]);
  if (strcmp(name, "srun") == 0) {
    for (char **word = argv + 1; *word; word++) {
      if (option_at(word, "--container-image") || option_at(word, "--container-name")) return PYXIS;
    }
  }
  if (strcmp(name, "singularity") != 0)
    return strcmp(name, "apptainer") == 0 ? APPTAINER : NO_CONTAINER;
  // Apptainer installs a link of that name.
  char path[PATH_MAX] = "";
  if (readlink("/proc/self/exe", path, sizeof path - 1) < 0) return SINGULARITY;
  return strcmp(file_name(path), "apptainer") == 0 ? APPTAINER : SINGULARITY;
}

// Apptainer falls back on Singularity's variables, which knows only its own.
static const char *setting(enum runtime runtime, const char *own, const char *older) {
  return runtime == APPTAINER && getenv(own) ? getenv(own) : getenv(older);
}

// Whether a list of binds, "SOURCE[:TARGET[:OPTIONS]],...", shows the folder under its own path.
static bool binds(const char *list, const char *folder) {
  size_t length = strlen(folder);
  for (const char *bind = list; bind && *bind; bind += strcspn(bind, ","), bind += *bind == ',') {
    if (strncmp(bind, folder, length) != 0) continue;
    const char *rest = bind + length;
    if (*rest == ':' && strncmp(rest + 1, folder, length) == 0)
      rest += 1 + length;
    else if (*rest == ':')
      continue;
    if (*rest == '\0' || *rest == ',' || *rest == ':') return true;
  }
  return false;
}

static bool is_bound(enum runtime runtime, char **argv) {
  Dl_info self;
  char folder[PATH_MAX];
  if (!dladdr(is_bound, &self) || self.dli_fname[0] != '/') return false;
  int length = (int)(file_name(self.dli_fname) - self.dli_fname) - 1;
  snprintf(folder, sizeof folder, "%.*s", length, self.dli_fname);
  for (char **word = argv + 1; *word; word++) {
    if (binds(option_at(word, "-B"), folder) || binds(option_at(word, "--bind"), folder) ||
        binds(option_at(word, "--container-mounts"), folder)) {
      return true;
    }
  }
  return runtime != PYXIS &&
         (binds(setting(runtime, "APPTAINER_BIND", "SINGULARITY_BIND"), folder) ||
          binds(setting(runtime, "APPTAINER_BINDPATH", "SINGULARITY_BINDPATH"), folder));
}

// In place, as Go reads the environment that the kernel laid out and not `environ`.
static void leave_preload(char *list) {
  char *name = strstr(list, LIBRARY_NAME);
  if (!name) return;
  char *start = name, *end = name + strlen(LIBRARY_NAME);
  while (start > list && start[-1] != ':' && start[-1] != ' ') start--;
  if (start > list) {
    start--;
  } else if (*end) {
    end++;
  }
  memmove(start, end, strlen(end) + 1);
}

// Before the library's other constructors, which go by what is preloaded.
__attribute__((constructor(101))) static void before_container(int argc, char **argv) {
  enum runtime runtime = argc > 0 && argv[0] ? runtime_of(argv) : NO_CONTAINER;
  if (runtime == NO_CONTAINER || is_bound(runtime, argv)) return;
  char *list = getenv("LD_PRELOAD");
  if (list) leave_preload(list);
}
