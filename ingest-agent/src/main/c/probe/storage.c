#include "probe/storage.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "common/directory.h"
#include "common/hash.h"
#include "common/process.h"
#include "common/room.h"
#include "probe/software.h"

static const char UNFINISHED_SUFFIX[] = ".tmp";

static char directory[PATH_MAX];
static char key[20];                   // "KEY-"
static char stem[80 + RUN_TAG_BYTES];  // the file's name without its suffix

// Going past the limit would raise SIGXFSZ.
static bool fits_file_size_limit(size_t bytes) {
  struct rlimit limit;
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur >= bytes;
}

static void choose_name(const struct identity *identity) {
  struct utsname host = {0};
  uname(&host);
  uint64_t hash = hash_text(hash_text(HASH_START, identity->world), host.nodename);
  hash = hash_number(hash_text(hash, getenv("LAGGARD_RUN")), geteuid());
  snprintf(key, sizeof key, "%016" PRIx64 "-", hash);
  char tag[RUN_TAG_BYTES];
  tag_run(tag, identity);
  snprintf(stem, sizeof stem, "%s%d-%d-%" PRIx64 "%s", key, identity->rank, getpid(),
           monotonic_ns(), tag);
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
static void *lock_and_map(int fd, size_t bytes, size_t written_bytes) {
  struct flock whole_file = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
  if (fcntl(fd, F_SETLK, &whole_file) != 0 || ftruncate(fd, (off_t)bytes) != 0) return MAP_FAILED;
  if (posix_fallocate(fd, 0, (off_t)written_bytes) != 0) return MAP_FAILED;
  return mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
}

static struct rank_file *create_file(size_t bytes, size_t written_bytes) {
  if (!fits_file_size_limit(bytes)) return NULL;
  char path[PATH_BYTES];
  int fd = create_shared_file(directory, strrchr(path_with(UNFINISHED_SUFFIX, path), '/') + 1);
  if (fd < 0) return NULL;
  fd = above_standard_streams(fd);
  void *file = lock_and_map(fd, bytes, written_bytes);
  if (file != MAP_FAILED) return file;  // the descriptor stays open, and holds the lock
  unlink(path);
  close(fd);
  return NULL;
}

static void leave_notice(const struct identity *identity) {
  enum { WRITTEN_BYTES = 4096 };
  note_unrecorded(directory);
  if (!has_room(directory, ROOM_FOR_NOTICE)) return;
  struct rank_file *file = create_file(offsetof(struct rank_file, threads), WRITTEN_BYTES);
  if (!file) return;
  file->header = (struct rank_header){.magic = RANK_FILE_MAGIC,
                                      .version = RANK_FILE_VERSION,
                                      .rank = NO_RANK,
                                      .world_size = identity->size,
                                      .gaps = GAP_NO_FILE};
  struct facts facts = {file->facts, WRITTEN_BYTES - offsetof(struct rank_file, facts), 0};
  add_identity_facts(&facts, identity);
  add_software_facts(&facts, "");
  publish_rank_file();
}

struct rank_file *create_rank_file(const struct identity *identity) {
  if (!find_directory(directory, false)) return NULL;
  choose_name(identity);
  struct rank_file *file = NULL;
  if (has_room(directory, ROOM_FOR_COUNTERS)) file = create_file(sizeof *file, sizeof *file);
  if (!file) leave_notice(identity);
  return file;
}

// Whatever still writes there gets memory of its own, as the file could not take it on a full disk.
static void release_pages(const void *from, const void *to) {
  uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
  uintptr_t start = ((uintptr_t)from + page - 1) / page * page, end = (uintptr_t)to / page * page;
  if (start >= end || madvise((void *)start, end - start, MADV_REMOVE) != 0) return;
  (void)mmap((void *)start, end - start, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
}

void shrink_rank_file(struct rank_file *file) {
  const struct rank_header *header = &file->header;
  const char *facts_end = memmem(file->facts, sizeof file->facts, "\0", 2);
  int earlier_errno = errno;
  if (facts_end) release_pages(facts_end + 2, file->threads);
  release_pages(file->threads + header->thread_rows, file->calls);
  release_pages(file->calls + header->call_rows, file->peers);
  release_pages(file->peers + header->peer_rows, file->transfers);
  release_pages(file->transfers + header->transfer_rows, file->teams);
  release_pages(file->teams, file->libraries);  // nobody waits for a rank that has finished
  release_pages(file->sites + header->site_rows, file + 1);
  errno = earlier_errno;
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
