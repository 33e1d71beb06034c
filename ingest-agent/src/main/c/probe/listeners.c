#include "probe/listeners.h"

#include <dirent.h>
#include <errno.h>
#include <netinet/in.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>

enum { MOST_LISTENERS = 32 };

struct listeners {
  int count;
  int ports[MOST_LISTENERS];
};

static struct listeners other_listeners;

// 0 for anything but a listening TCP socket.
static int listening_port(int descriptor) {
  int listens = 0;
  socklen_t size = sizeof listens;
  if (getsockopt(descriptor, SOL_SOCKET, SO_ACCEPTCONN, &listens, &size) != 0 || !listens) return 0;
  union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
  } address = {.v6 = {0}};
  size = sizeof address;
  if (getsockname(descriptor, &address.any, &size) != 0) return 0;
  if (address.any.sa_family == AF_INET) return ntohs(address.v4.sin_port);
  return address.any.sa_family == AF_INET6 ? ntohs(address.v6.sin6_port) : 0;
}

static bool is_other_listener(int port) {
  for (int i = 0; i < other_listeners.count; i++) {
    if (other_listeners.ports[i] == port) return true;
  }
  return false;
}

static struct listeners find_new_listeners(void) {
  struct listeners found = {0};
  int saved_errno = errno;
  DIR *descriptors = opendir("/proc/self/fd");
  if (descriptors) {
    for (struct dirent *entry; found.count < MOST_LISTENERS && (entry = readdir(descriptors));) {
      int port = entry->d_name[0] == '.' ? 0 : listening_port(atoi(entry->d_name));
      if (port && !is_other_listener(port)) found.ports[found.count++] = port;
    }
    closedir(descriptors);
  }
  errno = saved_errno;
  return found;
}

void note_other_listeners(void) { other_listeners = find_new_listeners(); }

void add_listener_fact(struct facts *facts) {
  struct listeners found = find_new_listeners();
  char text[MOST_LISTENERS * sizeof " 65535"] = "";
  for (int i = 0, used = 0; i < found.count; i++) {
    used += snprintf(text + used, sizeof text - (size_t)used, i ? " %d" : "%d", found.ports[i]);
  }
  add_fact(facts, "tcp_ports", text);
}
