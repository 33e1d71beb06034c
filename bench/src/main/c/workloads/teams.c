// Which ranks work together.
//
//   teams=N       the ranks form N equal teams, each with a communicator of its own
//   coupled=1     the teams meet after each round of steps, as the models of a climate code do
//   server=1      the last rank only takes the others' output
//   listener=1    each rank has a thread that waits in a receive until the end
#include <mpi.h>
#include <pthread.h>

#include "workload.h"

enum { OUTPUT = 100, LAST_OUTPUT, WAKE_UP, OUTPUT_BYTES = 20000 };

static const double SECONDS_TO_STORE_OUTPUT = 0.005;

MPI_Comm team;
int team_number;

static pthread_t listener;
static char output[OUTPUT_BYTES];

static bool has_server(void) { return option("server", 0) > 0; }

static bool is_server(void) { return has_server() && rank == ranks - 1; }

static void *listen_for_requests(void *unused) {
  MPI_Recv(NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, WAKE_UP, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return unused;
}

void form_teams(void) {
  int teams = (int)option("teams", 1);
  team_number = is_server() ? teams : rank * teams / ranks;
  team = MPI_COMM_WORLD;
  if (teams > 1 || has_server()) MPI_Comm_split(MPI_COMM_WORLD, team_number, rank, &team);
  if (option("listener", 0) > 0) pthread_create(&listener, NULL, listen_for_requests, NULL);
}

bool serve_output(void) {
  for (int clients = is_server() ? ranks - 1 : 0; clients > 0;) {
    MPI_Status status;
    MPI_Recv(output, OUTPUT_BYTES, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
    pause_for(SECONDS_TO_STORE_OUTPUT);
    clients -= status.MPI_TAG == LAST_OUTPUT;
  }
  return is_server();
}

double end_round(void) {
  double instant = now();
  MPI_Allreduce(MPI_IN_PLACE, &instant, 1, MPI_DOUBLE, MPI_MAX,
                option("coupled", 0) > 0 ? MPI_COMM_WORLD : team);
  if (has_server()) {
    int tag = instant < option("seconds", 30) ? OUTPUT : LAST_OUTPUT;
    MPI_Send(output, OUTPUT_BYTES, MPI_BYTE, ranks - 1, tag, MPI_COMM_WORLD);
  }
  return instant;
}

void dissolve_teams(void) {
  if (option("listener", 0) > 0) {
    MPI_Send(NULL, 0, MPI_BYTE, rank, WAKE_UP, MPI_COMM_WORLD);
    pthread_join(listener, NULL);
  }
}
