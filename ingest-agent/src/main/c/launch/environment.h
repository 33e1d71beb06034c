// The variables through which the processes of one launch know of each other.
#ifndef LAGGARD_ENVIRONMENT_H
#define LAGGARD_ENVIRONMENT_H

#include <stdbool.h>
#include <stdint.h>

#define LIBRARY_NAME "liblaggard.so"

// What the nearest marked ancestor was, which says what this process can be.
#define STAGE "LAGGARD_STAGE"
#define STAGE_COMMAND "command"  // `laggard run`: a launcher is to come
#define STAGE_LAUNCH "launch"    // a launcher or its daemon: hops and tasks are to come
#define STAGE_HOP "hop"          // a remote shell: a daemon is to come
#define STAGE_TASK "task"        // the job itself: only a new launch is of interest

// "SIZE:DESCRIPTOR:PATH" of the mark of `laggard run`, for the first launcher to claim.
#define COMMAND_MARK "LAGGARD_COMMAND"
// The path of laggard-run, if the library's own cannot stand in LD_PRELOAD.
#define RUNNER "LAGGARD_RUNNER"
// What a remote shell carries to the daemon: see remote_command.h.
#define HOP "LAGGARD_HOP"
// A remote node's own LAGGARD_DIR, which Hydra overwrites in each task with that of mpiexec.
#define NODE_DIRECTORY "LAGGARD_NODE_DIR"

// Sets a variable, or removes it if `value` is NULL. This is not setenv, because bash has a setenv
// of its own that breaks the shell when it is called before main.
void set_variable(const char *name, const char *value);

bool variable_is(const char *name, const char *value);

uint64_t random_id(void);

// Gives LAGGARD_RUN a value that no other launch has. It begins with "reported-" if this host has
// an agent, which tells every node that a record of the launcher is to come.
void begin_new_run(void);

const char *file_name(const char *path);

#endif
