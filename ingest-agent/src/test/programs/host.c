// Loads each module that is named, locally and lazily, and then calls the `run` of each.
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv) {
  void *modules[argc];
  for (int i = 1; i < argc; i++) {
    modules[i] = dlopen(argv[i], RTLD_LAZY | RTLD_LOCAL);
    if (!modules[i]) return puts(dlerror()), 1;
  }
  int status = 0;
  for (int i = 1; i < argc; i++) status |= ((int (*)(void))dlsym(modules[i], "run"))();
  return status;
}
