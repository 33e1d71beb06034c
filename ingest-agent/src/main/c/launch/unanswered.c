#include "launch/unanswered.h"

#include <dirent.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *host_of(const char *target) {
  const char *at = strrchr(target, '@');
  return at ? at + 1 : target;
}

// A mistyped address looks like any other, so only a name shows that there is such a host.
static bool is_name(const char *host) {
  return host[strspn(host, "0123456789.")] && !strchr(host, ':');
}

bool says_unanswered(const char *target, const char *bytes, size_t size) {
  static const char FAILURE[] = "ssh: connect to host ";
  return is_name(host_of(target)) && memmem(bytes, size, FAILURE, strlen(FAILURE));
}

static bool has_terminal_open(pid_t pid) {
  char path[32];
  snprintf(path, sizeof path, "/proc/%d/fd", pid);
  DIR *open_files = opendir(path);
  if (!open_files) return false;
  bool found = false;
  for (struct dirent *entry; !found && (entry = readdir(open_files));) {
    char file[16] = "";
    found = readlinkat(dirfd(open_files), entry->d_name, file, sizeof file - 1) > 0 &&
            strcmp(file, "/dev/tty") == 0;
  }
  closedir(open_files);
  return found;
}

bool seems_unanswered(const char *target, pid_t shell) {
  struct addrinfo *addresses;
  if (!is_name(host_of(target)) || has_terminal_open(shell)) return false;
  if (getaddrinfo(host_of(target), NULL, NULL, &addresses) != 0) return false;
  freeaddrinfo(addresses);
  return true;
}
