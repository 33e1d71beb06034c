#include "common/process.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// Field numbers in proc_pid_stat(5).
enum { STAT_COMMAND = 2, STAT_PARENT = 4, STAT_START_TIME = 22 };

static uint64_t clock_ns(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

uint64_t monotonic_ns(void) { return clock_ns(CLOCK_MONOTONIC); }

size_t read_process_file(pid_t pid, const char *name, char *buffer, size_t capacity) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
  int fd = open(path, O_RDONLY | O_CLOEXEC);
  ssize_t length = fd < 0 ? 0 : read(fd, buffer, capacity - 2);
  if (fd >= 0) close(fd);
  if (length < 0) length = 0;
  buffer[length] = buffer[length + 1] = '\0';
  return (size_t)length;
}

static uint64_t stat_field(pid_t pid, int number) {
  char stat[1024];
  read_process_file(pid, "stat", stat, sizeof stat);
  const char *field = strrchr(stat, ')');  // the command may hold spaces and brackets
  for (int i = STAT_COMMAND; field && i < number; i++) field = strchr(field + 1, ' ');
  return field ? strtoull(field, NULL, 10) : 0;
}

pid_t parent_of(pid_t pid) { return (pid_t)stat_field(pid, STAT_PARENT); }

uint64_t process_started_ns(pid_t pid) {
  uint64_t tick_ns = 1000000000 / (uint64_t)sysconf(_SC_CLK_TCK);
  uint64_t since_boot_ns = stat_field(pid, STAT_START_TIME) * tick_ns;
  uint64_t age_ns = clock_ns(CLOCK_BOOTTIME) - since_boot_ns;
  uint64_t now_ns = monotonic_ns();
  return since_boot_ns && age_ns < now_ns ? now_ns - age_ns : now_ns;
}
