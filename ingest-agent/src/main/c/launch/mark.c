#include "launch/mark.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/directory.h"
#include "common/room.h"
#include "launch/environment.h"

// Clear of the low descriptors that programs expect to get, and of those that scripts pick.
enum { LOWEST_DESCRIPTOR = 700 };

void begin_mark(struct mark *mark, const char *role, uint64_t started_ns,
                const struct identity *identity) {
  memset(mark->text, 0, sizeof mark->text);
  mark->facts = (struct facts){.text = mark->text, .capacity = sizeof mark->text};
  mark->lowest_fd = LOWEST_DESCRIPTOR;
  mark->fd = -1;
  add_fact(&mark->facts, "laggard-launch", "1");
  add_fact(&mark->facts, "role", role);
  add_number(mark, "started", started_ns);
  static const struct identity NO_TASK;
  if (!identity) identity = &NO_TASK;
  add_identity_facts(&mark->facts, identity);
  tag_run(mark->run_tag, identity);
}

void add_number(struct mark *mark, const char *key, uint64_t number) {
  char text[24];
  snprintf(text, sizeof text, "%" PRIu64, number);
  add_fact(&mark->facts, key, text);
}

// Writing past the limit on file size would end the process with SIGXFSZ.
static bool may_write(size_t bytes) {
  struct rlimit limit;
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur >= bytes;
}

static bool lock_and_fill(struct mark *mark, int fd) {
  struct flock whole = {.l_type = F_WRLCK};
  struct stat file;
  if (fcntl(fd, F_SETLK, &whole) != 0 || fstat(fd, &file) != 0) return false;
  if (fcntl(fd, F_SETFL, O_APPEND) != 0) return false;
  mark->device = file.st_dev;
  mark->inode = file.st_ino;
  return write(fd, mark->text, mark->facts.used) == (ssize_t)mark->facts.used;
}

static bool write_mark(struct mark *mark, const char *directory, bool across_exec) {
  char name[32], temporary[PATH_MAX + sizeof name];
  uint64_t id = random_id();
  if (!may_write(2 * sizeof mark->text) || !has_room(directory, ROOM_FOR_MARK)) return false;
  if (snprintf(mark->path, PATH_MAX, "%s/%016" PRIx64 "%s.launch", directory, id, mark->run_tag) >=
      PATH_MAX) {
    return false;
  }
  snprintf(name, sizeof name, "%016" PRIx64 ".tmp", id);
  snprintf(temporary, sizeof temporary, "%s/%s", directory, name);
  int created = create_shared_file(directory, name);
  if (created < 0) return false;
  // Closing any descriptor of a file drops its lock, so the lock is taken after the move.
  int fd = fcntl(created, across_exec ? F_DUPFD : F_DUPFD_CLOEXEC, mark->lowest_fd);
  close(created);
  if (fd >= 0 && lock_and_fill(mark, fd) && rename(temporary, mark->path) == 0) {
    mark->fd = fd;
    return true;
  }
  unlink(temporary);
  if (fd >= 0) close(fd);
  return false;
}

bool publish_mark(struct mark *mark, bool across_exec) {
  char directory[PATH_MAX];
  if (!find_directory(directory, false)) return false;
  if (write_mark(mark, directory, across_exec)) return true;
  note_unrecorded(directory);
  return false;
}

void append_number(const struct mark *mark, const char *key, uint64_t number) {
  // The program may have closed the descriptor and opened a file of its own under that number.
  struct stat file;
  if (fstat(mark->fd, &file) != 0) return;
  if (file.st_dev != mark->device || file.st_ino != mark->inode) return;
  dprintf(mark->fd, "%s=%" PRIu64 "%c", key, number, '\0');
}
