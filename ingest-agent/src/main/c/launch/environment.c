#include "launch/environment.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/directory.h"
#include "common/hash.h"
#include "common/process.h"

// The copy of `environ` that was made here. The first lies on the stack and has no room to grow.
static char **own_environ;

void set_variable(const char *name, const char *value) {
  size_t count = 0, kept = 0, length = strlen(name);
  while (environ && environ[count]) count++;
  char **copy = calloc(count + 2, sizeof *copy);
  if (!copy) return;
  for (size_t i = 0; i < count; i++) {
    if (strncmp(environ[i], name, length) != 0 || environ[i][length] != '=') {
      copy[kept++] = environ[i];
    }
  }
  if (value && asprintf(&copy[kept], "%s=%s", name, value) < 0) {
    free(copy);
    return;
  }
  free(own_environ);
  environ = own_environ = copy;
}

bool variable_is(const char *name, const char *value) {
  const char *found = getenv(name);
  return found && strcmp(found, value) == 0;
}

uint64_t random_id(void) {
  uint64_t id;
  if (getrandom(&id, sizeof id, GRND_NONBLOCK) == sizeof id) return id;
  return hash_number(hash_number(HASH_START, (uint64_t)getpid()), monotonic_ns());
}

static bool has_agent_of(const char *directory, uid_t user) {
  char folder[PATH_MAX + 32];
  snprintf(folder, sizeof folder, "%s/.agent-%u", directory, user);
  return access(folder, F_OK) == 0;
}

static bool host_has_agent(void) {
  char directory[PATH_MAX];
  struct stat found;
  if (!find_directory(directory, false) || stat(directory, &found) != 0) return false;
  return has_agent_of(directory, found.st_uid) || has_agent_of(directory, geteuid());
}

void begin_new_run(void) {
  char token[48];
  snprintf(token, sizeof token, "%s-%016" PRIx64 "%016" PRIx64,
           host_has_agent() ? "reported" : "run", random_id(), random_id());
  set_variable("LAGGARD_RUN", token);
}

const char *file_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}
