// The command line with which a launcher starts its daemon on another host:
//
//   ssh -x HOST [shell text;] DAEMON OPTIONS...
//
// A remote shell carries no environment, so `env` and a few variables are put in front of DAEMON.
// That needs nothing of laggard on the other host, and means the same to sh and to csh.
#ifndef LAGGARD_REMOTE_COMMAND_H
#define LAGGARD_REMOTE_COMMAND_H

#include <stdbool.h>
#include <stdint.h>

// Whether a word ends in the name of a launcher's daemon.
bool is_daemon(const char *word);

// The index of the argument that ends in DAEMON, or 0.
int find_daemon(int argc, char **argv);

// The argument after the first that equals `name`, or NULL.
const char *option_value(int argc, char **argv, const char *name);

// Whether the daemon's options say that it is being started through a remote shell.
bool is_remote_shell(int argc, char **argv, int daemon_at);

// Returns new arguments that preload the library into the daemon and give it the hop, or NULL.
// With `one_word` only the argument at `daemon_at` differs, and it needs a shell to split it.
char **with_hop(int argc, char **argv, int daemon_at, uint64_t hop_id, bool one_word);

// In the daemon: sets the variables that came with the hop. Returns the hop's id, or 0 if none.
uint64_t unpack_hop(void);

#endif
