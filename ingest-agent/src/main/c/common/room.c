#include "common/room.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "common/rank_file.h"

enum {
  MOST_FILES = 128 << 10,
  MOST_BYTES = 1 << 30,
  AMPLE_SPACE_BYTES = 256 << 20,
  FILES_FOR_EACH_WEIGHED = 31,
  STAT_BLOCK_BYTES = 512,
};

// The last tenth of a small file system, such as /run, is left to those who cannot do without.
static bool has_space(const struct statvfs *space, enum room_for purpose) {
  uint64_t reserve = (uint64_t)space->f_blocks * space->f_frsize / 10;
  if (reserve > AMPLE_SPACE_BYTES) reserve = AMPLE_SPACE_BYTES;
  return (uint64_t)space->f_bavail * space->f_frsize >= reserve >> purpose;
}

// A large file is none of ours, and must not stand for those that are not weighed.
static uint64_t bytes_taken(const char *directory, const char *name) {
  char path[PATH_MAX];
  struct stat file;
  if (snprintf(path, sizeof path, "%s/%s", directory, name) >= PATH_MAX) return 0;
  if (lstat(path, &file) != 0 || file.st_size > (off_t)sizeof(struct rank_file)) return 0;
  return (uint64_t)file.st_blocks * STAT_BLOCK_BYTES;
}

static bool holds_less(const char *directory, uint64_t most_files, uint64_t most_bytes) {
  DIR *listing = opendir(directory);
  if (!listing) return true;
  uint64_t files = 0, bytes = 0;
  bool less = true;
  for (struct dirent *entry; less && (entry = readdir(listing));) {
    if (++files % FILES_FOR_EACH_WEIGHED == 0) {
      bytes += FILES_FOR_EACH_WEIGHED * bytes_taken(directory, entry->d_name);
    }
    less = files < most_files && bytes < most_bytes;
  }
  closedir(listing);
  return less;
}

bool has_room(const char *directory, enum room_for purpose) {
  uint64_t most_files = MOST_FILES + (uint64_t)MOST_FILES / 4 * purpose;
  uint64_t most_bytes = MOST_BYTES + (uint64_t)MOST_BYTES / 4 * purpose;
  struct statvfs space;
  if (statvfs(directory, &space) == 0 && space.f_blocks > 0) {
    if (!has_space(&space, purpose)) return false;
    // Listing is slow, and needless while the whole file system holds less.
    bool few_files = space.f_files > 0 && space.f_files - space.f_ffree < most_files;
    if (few_files && (space.f_blocks - space.f_bfree) * space.f_frsize < most_bytes) return true;
  }
  return holds_less(directory, most_files, most_bytes);
}

void note_unrecorded(const char *directory) {
  char path[PATH_MAX];
  if (snprintf(path, sizeof path, "%s/.unrecorded-%u", directory, geteuid()) >= PATH_MAX) return;
  int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (fd >= 0) close(fd);
  utimensat(AT_FDCWD, path, NULL, AT_SYMLINK_NOFOLLOW);
}
