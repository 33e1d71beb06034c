// The programs and libraries that a job has mapped. Its ranks share them.
#ifndef LAGGARD_BINARIES_H
#define LAGGARD_BINARIES_H

#include <elfutils/libdwfl.h>
#include <stdbool.h>
#include <sys/types.h>

enum binary_kind { APPLICATION, RUNTIME, PYTHON, MPI };

struct symbols;

struct binary {
  struct binary *next;
  char *path;  // as this process reaches it
  const char *name;
  enum binary_kind kind;
  int file;  // -1 if it cannot be read, as when a library has been deleted
  dev_t device;
  ino_t inode;
  struct symbols *symbols;  // NULL unless they are loaded
};

extern struct binary *binaries;

// `mapped` is its name in the process's maps. NULL if there are too many.
struct binary *open_binary(pid_t pid, const char *mapped);

// The caller ends it. NULL if it is unreadable.
Elf *read_binary(const struct binary *binary);

#endif
