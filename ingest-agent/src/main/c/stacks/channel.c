#include "stacks/channel.h"

#include <stdio.h>
#include <stdlib.h>

static FILE *namer;

// Samples wait here until an answer is due: unwinding many at once costs far less for each.
void open_channel(int pipe_to_namer) {
  static char waiting[512 << 10];
  namer = fdopen(pipe_to_namer, "w");
  if (!namer || setvbuf(namer, waiting, _IOFBF, sizeof waiting) != 0) exit(1);
}

void tell_namer(const struct message *message, const void *stack) {
  fwrite(message, sizeof *message, 1, namer);
  if (stack) fwrite(stack, 1, message->stack_bytes, namer);
  if (message->subject == REPORT) fflush(namer);
  if (ferror(namer)) exit(1);
}
