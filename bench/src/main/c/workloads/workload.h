// An MPI program that plays common patterns, with faults and look-alikes set on its command line.
#ifndef LAGGARD_WORKLOAD_H
#define LAGGARD_WORKLOAD_H

#include <mpi.h>
#include <stdbool.h>

// In MPI_COMM_WORLD. Options name ranks by these numbers.
extern int rank;
extern int ranks;

// teams.c. A team is the ranks that play the pattern together: by default, all of them.
extern MPI_Comm team;
extern int team_number;
void form_teams(void);
// Returns false at once on any rank but an output server.
bool serve_output(void);
// Sends output or couples the teams, as the options say. Returns the instant that they agree on.
double end_round(void);
void dissolve_teams(void);
// options.c. Arguments are NAME=VALUE. Instants are seconds since `start_clock`, which prints the
// wall-clock time in milliseconds.
void read_options(int count, char **arguments);
void start_clock(void);
double option(const char *name, double fallback);
bool option_is(const char *name, const char *value);
bool option_lists(const char *name, int number);
double now(void);
// Whether the instant lies between the options `from` and `to`, when faults and look-alikes apply.
bool is_planted(double instant);

// work.c
void pause_for(double seconds);
void compute(double seconds);
// How long this rank computes in this step, with everything that is planted.
double step_seconds(void);
// How many steps this rank takes for each of the first team.
int substeps(void);
void serial_sections(double agreed_instant);

// patterns.c. Each runs until the instant in the option `seconds`.
bool run_pattern(void);

// files.c
void write_file(int bytes);
void close_file(void);

#endif
