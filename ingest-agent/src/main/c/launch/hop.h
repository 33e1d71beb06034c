// Times a remote shell on the clock of the host that starts it.
//
// The launcher starts whatever remote shell it would have started, however that was chosen, and the
// library recognises it from within. The daemon at the far end writes a token to standard error as
// it starts. A relay on this side notes when that comes, and passes on everything else.
#ifndef LAGGARD_HOP_H
#define LAGGARD_HOP_H

// In the remote shell: adds the hop to its command, if need be by starting the same program again
// as the same process. If that cannot be done, the remote shell runs as it was given.
void time_hop(int argc, char **argv, int daemon_at);

// In anything else that starts daemons, such as srun. It carries the environment itself.
void mark_carrier(void);

// In a launcher's daemon: marks its arrival, and answers the hop if there was one.
void mark_daemon(int argc, char **argv);

#endif
