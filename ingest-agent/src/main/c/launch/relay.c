#include "launch/relay.h"

#include <dirent.h>
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void keep_only_relay_descriptors(int source) {
  dup2(source, STDIN_FILENO);
  close(STDOUT_FILENO);
  DIR *open_files = opendir("/proc/self/fd");
  // A relay that kept the pipe's other end would never see it close.
  if (!open_files) _exit(1);
  for (struct dirent *entry; (entry = readdir(open_files));) {
    int fd = atoi(entry->d_name);
    if (fd > STDERR_FILENO && fd != dirfd(open_files)) close(fd);
  }
  closedir(open_files);
}

static void pass_on(const char *bytes, size_t size) {
  while (size) {
    ssize_t written = write(STDERR_FILENO, bytes, size);
    if (written >= 0) {
      bytes += written;
      size -= (size_t)written;
    } else if (errno == EAGAIN) {
      poll(&(struct pollfd){.fd = STDERR_FILENO, .events = POLLOUT}, 1, -1);
    } else if (errno != EINTR) {
      return;
    }
  }
}

// How many of the last bytes could be the beginning of the token.
static size_t unfinished_token(const char *bytes, size_t size, const char *token) {
  const char *start = memrchr(bytes, token[0], size);
  size_t length = start ? (size_t)(bytes + size - start) : 0;
  return length && length < strlen(token) && memcmp(start, token, length) == 0 ? length : 0;
}

bool relay_until(const struct relay_watch *watch) {
  const char *token = watch->token;
  char bytes[4096];
  size_t held = 0;
  for (bool patient = true;;) {
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    if (patient && poll(&input, 1, watch->silence_ms) == 0) {
      patient = false;
      watch->on_silence();
    }
    ssize_t got = read(STDIN_FILENO, bytes + held, sizeof bytes - held);
    if (got <= 0) break;
    size_t size = held + (size_t)got;
    const char *found = memmem(bytes, size, token, strlen(token));
    if (found) {
      const char *after = found + strlen(token);
      pass_on(bytes, (size_t)(found - bytes));
      pass_on(after, (size_t)(bytes + size - after));
      return true;
    }
    held = unfinished_token(bytes, size, token);
    pass_on(bytes, size - held);
    watch->on_text(bytes, size - held);
    memmove(bytes, bytes + size - held, held);
  }
  pass_on(bytes, held);
  return false;
}

void relay_to_end(void) {
  char bytes[4096];
  for (ssize_t got; (got = read(STDIN_FILENO, bytes, sizeof bytes)) > 0;) {
    pass_on(bytes, (size_t)got);
  }
}
