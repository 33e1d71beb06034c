#ifndef LAGGARD_RESTART_H
#define LAGGARD_RESTART_H

// Starts the program anew in this process, with the probe taken out of LD_PRELOAD. Only for use
// before any of the program has run. Returns if it cannot be started in just the same way.
void restart_without_probe(void);

#endif
