// Writes *.out by every means of the C library, and reads posix.out back three times. The rest of
// its I/O is not on files, or is MPI-IO. With an argument, it is killed inside a write instead.
#define _GNU_SOURCE
#undef NDEBUG
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>
#include <wchar.h>

enum { BLOCK = 5000 };
static char block[BLOCK];

// In a program at a fixed address, this makes `write` mean a stub of the program's own.
ssize_t (*volatile write_by_pointer)(int, const void *, size_t);

static int create(const char *name) { return open(name, O_RDWR | O_CREAT | O_TRUNC, 0600); }

static void use_descriptors(void) {
  struct iovec vector = {block, BLOCK};
  errno = EDOM;
  int fd = create("posix.out");
  write_by_pointer = write;
  assert(write(fd, block, BLOCK) == BLOCK && write_by_pointer(fd, block, BLOCK) == BLOCK);
  assert(writev(fd, &vector, 1) == BLOCK && pwrite(fd, block, BLOCK, 3 * BLOCK) == BLOCK);
  assert(fsync(fd) == 0);
  for (int i = 0; i < 4; i++) assert(pread(fd, block, BLOCK, i * BLOCK) == BLOCK);
  assert(lseek(fd, 0, SEEK_SET) == 0);
  while (read(fd, block, BLOCK) > 0) continue;
  assert(close(fd) == 0 && errno == EDOM);
  assert(write(fd, block, 1) == -1 && errno == EBADF);
}

static void use_streams(void) {
  FILE *text = fopen("text.out", "w"), *wide = fopen("wide.out", "w");
  for (int i = 0; i < 3000; i++) fprintf(text, "%d\n", i);
  for (int i = 0; i < 9000; i++) putc_unlocked('x', text);
  assert(fwrite(block, 1, BLOCK, text) == BLOCK && fwprintf(wide, L"%d wide\n", 1) > 0);
  fclose(text);
  fclose(wide);
  FILE *in = fopen("posix.out", "r");
  while (fgetc(in) != EOF) continue;
  fclose(in);
}

static void *read_for_ever(void *fd) { return (void *)read(*(int *)fd, block, 1); }

// These get the numbers that the files had.
static void use_what_is_no_file(void) {
  int ends[2];
  assert(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
  assert(write(ends[0], block, 100) == 100 && read(ends[1], block, 100) == 100);
  int fd = create("replaced.out");
  assert(write(fd, block, 7) == 7 && dup2(ends[0], fd) == fd && write(fd, block, 9) == 9);
  assert(pipe(ends) == 0 && write(ends[1], block, 100) == 100 && read(ends[0], block, 100) == 100);
  pthread_t reader;
  void *result;
  pthread_create(&reader, NULL, read_for_ever, ends);
  pthread_cancel(reader);
  assert(pthread_join(reader, &result) == 0 && result == PTHREAD_CANCELED);
  assert(write(open("/dev/null", O_WRONLY), block, BLOCK) == BLOCK);
  assert(read(open("/proc/self/stat", O_RDONLY), block, BLOCK) > 0);
  puts("to the launcher");
  MPI_File file;
  MPI_File_open(MPI_COMM_WORLD, "mpi-io", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  MPI_File_write_all(file, block, BLOCK, MPI_BYTE, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
}

static void *write_aside(void *unused) {
  assert(write(create("thread.out"), block, BLOCK) == BLOCK);
  return unused;
}

static void die(int signal) {
  (void)signal;
  raise(SIGKILL);
}

static void die_in_a_write(void) {
  signal(SIGXFSZ, die);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, 0});
  write_aside(NULL);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  if (argc > 1) die_in_a_write();
  use_descriptors();
  use_streams();
  use_what_is_no_file();
  pthread_t writer;
  pthread_create(&writer, NULL, write_aside, NULL);
  pthread_join(writer, NULL);
  fputs("flushed by exit", fopen("last.out", "w"));
  return MPI_Finalize();
}
