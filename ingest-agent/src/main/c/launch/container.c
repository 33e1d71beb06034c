// A container inherits LD_PRELOAD but not the library, so each program in it would print a loader
// error, and one with another C library could fail to start. The library therefore takes itself out
// of Apptainer's environment, unless its folder is bound into the container.
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "launch/environment.h"

static bool is_apptainer(const char *program) {
  const char *name = file_name(program);
  return strcmp(name, "apptainer") == 0 || strcmp(name, "singularity") == 0;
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

static bool is_bound(int argc, char **argv) {
  Dl_info self;
  char folder[PATH_MAX];
  if (!dladdr(is_bound, &self) || self.dli_fname[0] != '/') return false;
  int length = (int)(file_name(self.dli_fname) - self.dli_fname) - 1;
  snprintf(folder, sizeof folder, "%.*s", length, self.dli_fname);
  for (int i = 2; i < argc; i++) {
    bool follows_flag = strcmp(argv[i - 1], "-B") == 0 || strcmp(argv[i - 1], "--bind") == 0;
    if (follows_flag && binds(argv[i], folder)) return true;
  }
  return binds(getenv("APPTAINER_BIND"), folder) || binds(getenv("APPTAINER_BINDPATH"), folder);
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

__attribute__((constructor)) static void before_container(int argc, char **argv) {
  if (argc == 0 || !argv[0] || !is_apptainer(argv[0]) || is_bound(argc, argv)) return;
  char *list = getenv("LD_PRELOAD");
  if (list) leave_preload(list);
}
