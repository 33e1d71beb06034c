// The sampler's end of the pipe to the namer.
#ifndef LAGGARD_CHANNEL_H
#define LAGGARD_CHANNEL_H

#include "stacks/protocol.h"

void open_channel(int pipe_to_namer);

// Exits if the namer has gone.
void tell_namer(const struct message *message, const void *stack);

#endif
