// unseen SECONDS: to be linked statically, so that no preload reaches it.
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
  if (argc < 2) return 2;
  sleep((unsigned)atoi(argv[1]));
  return 0;
}
