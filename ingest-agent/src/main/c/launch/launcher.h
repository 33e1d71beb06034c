#ifndef LAGGARD_LAUNCHER_H
#define LAGGARD_LAUNCHER_H

// If this program is mpirun or srun, marks its start and its end, and sees that it has a run of its
// own: that of `laggard run` if it is the first to ask for it, and otherwise a new one.
void mark_if_launcher(int argc, char **argv);

#endif
