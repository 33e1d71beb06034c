// Prints what the probe would take this process for.
#include "common/identity.h"

#include <stdio.h>

int main(void) {
  struct identity identity = read_identity();
  return printf("%d %s", identity.rank, identity.world) < 0;
}
