#include "probe/descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum descriptor_kind { UNSEEN, IS_A_FILE, IS_NO_FILE };

// Only the pages that are touched take memory. Higher descriptors are not watched.
static uint8_t descriptor_kinds[1 << 20];
static uint64_t proc_device, sys_device;

// fstat would make NFS write back the file's pages, and Lustre ask its servers for the size.
static bool look_up_type(int fd, const char *path, struct statx *found) {
  int saved_errno = errno;
  long result = syscall(SYS_statx, fd, path, AT_EMPTY_PATH | AT_STATX_DONT_SYNC, STATX_TYPE, found);
  errno = saved_errno;
  return result == 0;
}

static uint64_t device_of(const struct statx *file) {
  return (uint64_t)file->stx_dev_major << 32 | file->stx_dev_minor;
}

bool prepare_descriptors(void) {
  struct statx found;
  if (look_up_type(AT_FDCWD, "/sys/kernel", &found)) sys_device = device_of(&found);
  if (!look_up_type(AT_FDCWD, "/proc/self", &found)) return false;
  proc_device = device_of(&found);
  return true;
}

static OUT_OF_LINE enum descriptor_kind ask_kind(int fd) {
  struct statx found;
  if (!look_up_type(fd, "", &found)) return UNSEEN;
  uint64_t device = device_of(&found);
  bool file = S_ISREG(found.stx_mode) && device != proc_device && device != sys_device;
  return file ? IS_A_FILE : IS_NO_FILE;
}

bool is_file(int fd) {
  if ((unsigned)fd >= sizeof descriptor_kinds) return false;
  uint8_t kind = OBSERVE(descriptor_kinds[fd]);
  if (unlikely(kind == UNSEEN)) PUBLISH(descriptor_kinds[fd], kind = ask_kind(fd));
  return kind == IS_A_FILE;
}

bool forget_descriptor(int fd) {
  if ((unsigned)fd >= sizeof descriptor_kinds) return false;
  uint8_t kind = OBSERVE(descriptor_kinds[fd]);
  if (kind != UNSEEN) PUBLISH(descriptor_kinds[fd], UNSEEN);
  return kind == IS_A_FILE;
}
