#include "launch/srun_export.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/directory.h"
#include "launch/environment.h"

#define OWN_VARIABLES \
  "LAGGARD_RUN,LAGGARD_STAGE,LAGGARD_JOB,LAGGARD_DIR,LAGGARD_WARNINGS,LAGGARD_OFF"

static bool lists(const char *list, const char *name) {
  size_t length = strlen(name);
  for (const char *item = list; *item; item += strcspn(item, ","), item += *item == ',') {
    if (strncasecmp(item, name, length) == 0 && strchr(",=", item[length])) return true;
  }
  return false;
}

// NULL if the list is to stay. The user's other preloads are not passed on, as the user asked.
static char *extended(const char *prefix, const char *list) {
  Dl_info self;
  if (!*list || lists(list, "ALL") || !dladdr(extended, &self)) return NULL;
  if (strpbrk(self.dli_fname, ",'\"")) return NULL;
  bool none = strcasecmp(list, "NONE") == 0 || strcasecmp(list, "NIL") == 0;
  const char *preload = getenv("LD_PRELOAD");
  bool adds_preload =
      preload && strstr(preload, LIBRARY_NAME) && !lists(list, "LD_PRELOAD") && !switched_off();
  char *longer;
  int length =
      asprintf(&longer, "%s%s%s" OWN_VARIABLES "%s%s", prefix, none ? "" : list, none ? "" : ",",
               adds_preload ? ",LD_PRELOAD=" : "", adds_preload ? self.dli_fname : "");
  return length < 0 ? NULL : longer;
}

static bool is_surely_value(const char *before, const char *word) {
  if (before[0] != '-' || strchr(before, '=')) return false;
  return (strlen(before) == 2 && strchr("AcCDeiJmnNopqtwx", before[1])) ||
         !word[strspn(word, "0123456789:")];
}

// Ends at the first word that may be the program, whose own arguments must never be changed.
static char **find_option(int argc, char **argv) {
  char **found = NULL;
  for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
    if (argv[i][0] != '-' && !is_surely_value(argv[i - 1], argv[i])) break;
    if (strcmp(argv[i], "--export") == 0 && i + 1 < argc)
      found = &argv[i++];
    else if (strncmp(argv[i], "--export=", strlen("--export=")) == 0)
      found = &argv[i];
  }
  return found;
}

void extend_srun_export(int argc, char **argv) {
  char **option = find_option(argc, argv), *longer;
  if (option) {
    const char *equals = strchr(*option, '=');
    longer = equals ? extended("--export=", equals + 1) : extended("", *++option);
    if (longer) *option = longer;
    return;
  }
  const char *name = getenv("SRUN_EXPORT_ENV") ? "SRUN_EXPORT_ENV" : "SLURM_EXPORT_ENV";
  if (getenv(name) && (longer = extended("", getenv(name)))) set_variable(name, longer);
}
