// Copies a remote shell's standard error to where it was meant to go, less one token.
#ifndef LAGGARD_RELAY_H
#define LAGGARD_RELAY_H

#include <stdbool.h>
#include <stddef.h>

// Makes `source` standard input and closes all else but standard error, as a launcher waits for
// the pipes it gave the remote shell to close.
void keep_only_relay_descriptors(int source);

struct relay_watch {
  const char *token;  // its first byte must not recur in it
  void (*on_text)(const char *bytes, size_t size);
  void (*on_silence)(void);  // called once, after `silence_ms` without input
  int silence_ms;
};

// Copies standard input to standard error until the token comes, which is left out, or the input
// ends. Returns whether it came.
bool relay_until(const struct relay_watch *watch);

// Copies the rest.
void relay_to_end(void);

#endif
