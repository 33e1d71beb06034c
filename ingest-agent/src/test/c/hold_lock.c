// hold_lock FILE: locks the file as a rank would, says so, and sleeps until its input ends.
#include <fcntl.h>
#include <unistd.h>

int main(int argc, char **argv) {
  struct flock whole_file = {.l_type = F_WRLCK};
  if (argc != 2 || fcntl(open(argv[1], O_RDWR), F_SETLK, &whole_file) != 0) return 1;
  char byte = '\n';
  return write(STDOUT_FILENO, &byte, 1) != 1 || read(STDIN_FILENO, &byte, 1) < 0;
}
