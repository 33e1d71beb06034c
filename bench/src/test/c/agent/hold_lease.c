// hold_lease DRAFT NAME: publishes a file that nobody else can open until the kernel breaks its
// lease, which by default takes 45 s. Says "leased" once the file is there.
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  signal(SIGIO, SIG_IGN);
  int fd = open(argv[1], O_RDWR | O_CREAT | O_EXCL, 0600);
  if (fd < 0 || write(fd, "x", 1) != 1 || fcntl(fd, F_SETLEASE, F_WRLCK) != 0) return 1;
  if (rename(argv[1], argv[2]) != 0) return 1;
  puts("leased");
  fflush(stdout);
  pause();
}
