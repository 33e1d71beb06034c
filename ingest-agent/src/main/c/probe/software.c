#include "probe/software.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/hash.h"
#include "common/process.h"
#include "common/settings.h"
#include "probe/base.h"

static const char INTERPRETERS[] = "python* pypy* julia* perl* ruby* octave*";

// An interpreter's program is the first of its arguments that names a file.
static void find_script(char path[PATH_MAX]) {
  char arguments[4096], script[PATH_MAX];
  const char *end = arguments + read_process_file(getpid(), "cmdline", arguments, sizeof arguments);
  for (const char *next = strchr(arguments, '\0') + 1; next < end; next += strlen(next) + 1) {
    struct stat found;
    if (stat(next, &found) == 0 && S_ISREG(found.st_mode) && realpath(next, script)) {
      strcpy(path, script);
      return;
    }
  }
}

static void add_executable(struct facts *facts) {
  char path[PATH_MAX] = "";
  if (readlink("/proc/self/exe", path, sizeof path - 1) <= 0) return;
  if (matches_any(INTERPRETERS, basename(path))) find_script(path);
  add_fact(facts, "executable", path);
  struct stat found;
  if (stat(path, &found) != 0) return;
  uint64_t hash = hash_number(HASH_START, (uint64_t)found.st_size);
  char fingerprint[17];
  snprintf(fingerprint, sizeof fingerprint, "%016" PRIx64,
           hash_number(hash, (uint64_t)found.st_mtime));
  add_fact(facts, "fingerprint", fingerprint);
}

void add_software_facts(struct facts *facts, const char *library_version) {
  add_executable(facts);
  add_fact(facts, "library", library_version);
  add_setting_facts(facts, INT_MAX);
}
