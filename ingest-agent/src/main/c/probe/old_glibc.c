// glibc has exported the stat functions only since 2.33. These stand in for them, within this
// library alone.
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

int fstatat(int directory, const char *path, struct stat *found, int flags) {
  return (int)syscall(SYS_newfstatat, directory, path, found, flags);
}

int stat(const char *path, struct stat *found) { return fstatat(AT_FDCWD, path, found, 0); }

int lstat(const char *path, struct stat *found) {
  return fstatat(AT_FDCWD, path, found, AT_SYMLINK_NOFOLLOW);
}

int fstat(int fd, struct stat *found) { return fstatat(fd, "", found, AT_EMPTY_PATH); }
