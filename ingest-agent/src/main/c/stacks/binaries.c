#include "stacks/binaries.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/settings.h"

enum { MOST_BINARIES = 256 };

static const char DELETED[] = " (deleted)";
static const char VDSO[] = "vdso";

static const char MPI_LIBRARIES[] =
    "libmpi* libfmpi* libpmpi* libopen-pal* libopen-rte* libprrte* libpmi* libmca_* mca_* "
    "libuc[cmpst][._]* libfabric* lib*-fi.so* libpsm* libibverbs* libmlx* libhcoll* MPI.cpython-*";
// Time in these is told by the function that called them.
static const char RUNTIME_LIBRARIES[] =
    "vdso ld-* lib[cmz].so* lib[cm]-* libmvec* libpthread* libdl* librt[.-]* libstdc++* libc++* "
    "libgcc_s* libgfortran* libquadmath* libgomp* libomp* libiomp* libifcore* libifport* libimf* "
    "libsvml* libintlc* libirc* libflang* libnvf* libzstd* liblz4* libbz2* liblzma* libhdf5* "
    "libnetcdf* libpnetcdf* liblaggard*";
static const char INTERPRETER[] = "python python[23]* libpython* *.cpython-*";

struct binary *binaries;
static int binary_count;

// In a container a path means another file than here. A deleted program is still the process's.
static int open_mapped(pid_t pid, const char *mapped, char path[PATH_MAX]) {
  char program[PATH_MAX] = "";
  snprintf(path, PATH_MAX, "/proc/%d/exe", pid);
  bool is_program = readlink(path, program, sizeof program - 1) > 0 && strcmp(program, mapped) == 0;
  int file = is_program ? open(path, O_RDONLY | O_CLOEXEC) : -1;
  snprintf(path, PATH_MAX, "/proc/%d/root%s", pid, mapped);
  char *mark = strstr(path, DELETED);
  if (mark) *mark = '\0';
  return file >= 0 || mark ? file : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

static enum binary_kind kind_of(const char *name) {
  if (matches_any(MPI_LIBRARIES, name)) return MPI;
  if (matches_any(RUNTIME_LIBRARIES, name)) return RUNTIME;
  return matches_any(INTERPRETER, name) ? PYTHON : APPLICATION;
}

struct binary *open_binary(pid_t pid, const char *mapped) {
  char path[PATH_MAX];
  strcpy(path, VDSO);
  int file = *mapped == '/' ? open_mapped(pid, mapped, path) : -1;
  struct stat status = {0};
  if (file >= 0 && (fstat(file, &status) != 0 || !S_ISREG(status.st_mode))) {
    close(file);
    file = -1;
  }
  struct binary *binary = binaries;
  while (binary && !(binary->device == status.st_dev && binary->inode == status.st_ino &&
                     strcmp(binary->name, basename(path)) == 0)) {
    binary = binary->next;
  }
  if (binary || binary_count == MOST_BINARIES) {
    close(file);
    return binary;
  }
  char *kept = strdup(path);
  if (!kept || !(binary = malloc(sizeof *binary))) abort();
  *binary = (struct binary){.next = binaries,
                            .path = kept,
                            .name = basename(kept),
                            .kind = kind_of(basename(kept)),
                            .file = file,
                            .device = status.st_dev,
                            .inode = status.st_ino};
  binary_count++;
  return binaries = binary;
}

// The kernel gives every process the same one. libelf wants memory that it may write to.
static Elf *read_vdso(void) {
  static char *copy;
  const Elf64_Ehdr *own = (const void *)getauxval(AT_SYSINFO_EHDR);
  if (!own) return NULL;
  size_t bytes = own->e_shoff + (size_t)own->e_shnum * own->e_shentsize;
  if (!copy && (copy = malloc(bytes))) memcpy(copy, own, bytes);
  return elf_memory(copy, bytes);
}

Elf *read_binary(const struct binary *binary) {
  if (!binary) return NULL;
  if (strcmp(binary->path, VDSO) == 0) return read_vdso();
  return binary->file < 0 ? NULL : elf_begin(binary->file, ELF_C_READ_MMAP, NULL);
}
