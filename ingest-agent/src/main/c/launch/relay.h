// Copies a remote shell's standard error to where it was meant to go, less one token.
#ifndef LAGGARD_RELAY_H
#define LAGGARD_RELAY_H

#include <stdbool.h>

// Makes `source` standard input and closes all else but standard error, as a launcher waits for
// the pipes it gave the remote shell to close.
void keep_only_relay_descriptors(int source);

// Copies standard input to standard error until `token` comes, which is left out, or the input
// ends. Returns whether it came. The token's first byte must not recur in it; NULL is no token.
bool relay_until(const char *token);

#endif
