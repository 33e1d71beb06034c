#include "probe/storage.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "common/directory.h"
#include "common/hash.h"
#include "common/process.h"

// With no agent to delete them, files pile up, and they are in the node's memory.
enum { MOST_FILES = 4096, AMPLE_SPACE_BYTES = 256 << 20 };

static const char UNFINISHED_SUFFIX[] = ".tmp";

static char directory[PATH_MAX];
static char key[20];   // "KEY-"
static char stem[80];  // the file's name without its suffix

static bool is_crowded(void) {
  DIR *listing = opendir(directory);
  if (!listing) return false;
  int files = 0;
  while (files < MOST_FILES && readdir(listing)) files++;
  closedir(listing);
  return files == MOST_FILES;
}

// The last tenth of a small file system, such as /run, is left to those who cannot do without.
static bool has_space(void) {
  struct statvfs space;
  if (statvfs(directory, &space) != 0 || space.f_blocks == 0) return true;
  return space.f_bavail * space.f_frsize >=
         least(space.f_blocks * space.f_frsize / 10, AMPLE_SPACE_BYTES);
}

// Going past the limit would raise SIGXFSZ.
static bool fits_file_size_limit(void) {
  struct rlimit limit;
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur >= sizeof(struct rank_file);
}

static void choose_name(const struct identity *identity) {
  struct utsname host = {0};
  uname(&host);
  uint64_t hash = hash_text(hash_text(HASH_START, identity->world), host.nodename);
  hash = hash_number(hash_text(hash, getenv("LAGGARD_RUN")), geteuid());
  snprintf(key, sizeof key, "%016" PRIx64 "-", hash);
  snprintf(stem, sizeof stem, "%s%d-%d-%" PRIx64, key, identity->rank, getpid(), monotonic_ns());
}

enum { PATH_BYTES = sizeof directory + sizeof stem + 8 };

static const char *path_with(const char *suffix, char path[PATH_BYTES]) {
  snprintf(path, PATH_BYTES, "%s/%s%s", directory, stem, suffix);
  return path;
}

// A program that has closed a standard stream must not find this file in its place.
static int above_standard_streams(int fd) {
  if (fd > STDERR_FILENO) return fd;
  int moved = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(fd);
  return moved;
}

// Allocating every block now keeps a full disk from becoming SIGBUS later.
static void *lock_and_map(int fd) {
  struct flock whole_file = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
  if (fcntl(fd, F_SETLK, &whole_file) != 0) return MAP_FAILED;
  if (posix_fallocate(fd, 0, sizeof(struct rank_file)) != 0) return MAP_FAILED;
  return mmap(NULL, sizeof(struct rank_file), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
}

struct rank_file *create_rank_file(const struct identity *identity) {
  if (!find_directory(directory, false)) return NULL;
  if (!fits_file_size_limit() || !has_space() || is_crowded()) return NULL;
  choose_name(identity);
  char path[PATH_BYTES];
  int fd = create_shared_file(directory, strrchr(path_with(UNFINISHED_SUFFIX, path), '/') + 1);
  if (fd < 0) return NULL;
  fd = above_standard_streams(fd);
  void *file = lock_and_map(fd);
  if (file != MAP_FAILED) return file;  // the descriptor stays open, and holds the lock
  unlink(path);
  close(fd);
  return NULL;
}

void publish_rank_file(void) {
  char from[PATH_BYTES], to[PATH_BYTES];
  rename(path_with(UNFINISHED_SUFFIX, from), path_with(RANK_FILE_SUFFIX, to));
}

void withdraw_rank_file(void) {
  char path[PATH_BYTES];
  unlink(path_with(RANK_FILE_SUFFIX, path));
}

void list_neighbours(void (*found)(int rank)) {
  DIR *listing = opendir(directory);
  if (!listing) return;
  size_t key_length = strlen(key);
  for (struct dirent *entry; (entry = readdir(listing));) {
    if (strncmp(entry->d_name, key, key_length) == 0) found(atoi(entry->d_name + key_length));
  }
  closedir(listing);
}
