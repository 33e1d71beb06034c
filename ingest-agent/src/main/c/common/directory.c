#include "common/directory.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char SITE_DIRECTORY[] = "/run/laggard";
static const char OFF_FILE[] = "/etc/laggard/off";

bool switched_off(void) {
  const char *off = getenv("LAGGARD_OFF");
  return (off && *off && strcmp(off, "0") != 0) || access(OFF_FILE, F_OK) == 0;
}

static bool writable(const char *directory) { return access(directory, W_OK | X_OK) == 0; }

bool find_directory(char path[PATH_MAX], bool create) {
  const char *chosen = getenv("LAGGARD_DIR");
  if (chosen && *chosen) {
    if (snprintf(path, PATH_MAX, "%s", chosen) >= PATH_MAX) return false;
    if (create) mkdir(path, 0700);
    return writable(path);
  }
  if (writable(SITE_DIRECTORY)) {
    strcpy(path, SITE_DIRECTORY);
    return true;
  }
  snprintf(path, PATH_MAX, "/dev/shm/laggard-%u", geteuid());
  if (create) mkdir(path, 0700);
  struct stat found;
  return lstat(path, &found) == 0 && S_ISDIR(found.st_mode) && found.st_uid == geteuid();
}

int create_shared_file(const char *directory, const char *name) {
  char path[PATH_MAX];
  struct stat parent;
  if (snprintf(path, sizeof path, "%s/%s", directory, name) >= PATH_MAX) return -1;
  if (stat(directory, &parent) != 0) return -1;
  int fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (fd >= 0) fchmod(fd, parent.st_mode & S_ISGID ? 0640 : 0600);
  return fd;
}
