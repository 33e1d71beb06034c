// Programs that do more than call MPI and finish. The argument names one.
#include <setjmp.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tally.h"

#define WORLD MPI_COMM_WORLD

static char *program;
static char data[4096];

static void ordinary(void) {
  CALL(200, MPI_Sendrecv, data, 100, MPI_CHAR, right, 0, data + 100, 999, MPI_CHAR, left, 0, WORLD,
       MPI_STATUS_IGNORE);
  if (rank == 0) printf("received %d\n", data[100]);
}

static void forks(void) {
  pid_t child = fork();
  if (child == 0) exit(7);
  int status;
  CHECK(waitpid(child, &status, 0) == child && WEXITSTATUS(status) == 7);
  usleep(300000);
  ordinary();
}

static void aborts(void) {
  ordinary();
  MPI_Abort(WORLD, 9);
}

static void is_killed(void) {
  ordinary();
  raise(SIGKILL);
}

static void spawns(void) {
  MPI_Comm other;
  MPI_Comm_get_parent(&other);
  if (other != MPI_COMM_NULL) {
    MPI_Recv(data, 10, MPI_CHAR, 0, 0, other, MPI_STATUS_IGNORE);
    MPI_Comm_disconnect(&other);
    exit(MPI_Finalize());
  }
  char *arguments[] = {"spawns", NULL};
  CALL(0, MPI_Comm_spawn, program, arguments, 1, MPI_INFO_NULL, 0, WORLD, &other,
       MPI_ERRCODES_IGNORE);
  CALL(10, MPI_Send, data, 10, MPI_CHAR, 0, 0, other);
  CALL(0, MPI_Comm_disconnect, &other);
}

static void uses_session(void) {
#if HAS_MPI_4
  MPI_Session session;
  MPI_Group group;
  MPI_Comm comm;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
  MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
  CALL(0, MPI_Comm_create_from_group, group, "test", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
  int sum = 1;
  CALL(4, MPI_Allreduce, MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, comm);
  CHECK(sum == 2);
  CALL(0, MPI_Comm_free, &comm);
  MPI_Group_free(&group);
  MPI_Session_finalize(&session);
#endif
}

static jmp_buf recovery;

static void jump_out(__attribute__((unused)) MPI_Comm *comm, __attribute__((unused)) int *code,
                     ...) {
  longjmp(recovery, 1);
}

static void escapes_an_error(void) {
  MPI_Errhandler handler;
  MPI_Comm_create_errhandler(jump_out, &handler);
  MPI_Comm_set_errhandler(WORLD, handler);
  if (!setjmp(recovery)) MPI_Send(data, 1, MPI_CHAR, size + 5, 0, WORLD);
  ordinary();
}

// Four ranks. Ranks 0 and 1 are on one node, and ranks 2 and 3 on another.
static void crosses_nodes(void) {
  MPI_Comm reversed, node, across;
  MPI_Request receive;
  CALL(0, MPI_Comm_split, WORLD, 0, -rank, &reversed);
  CALL(100, MPI_Irecv, data, 999, MPI_CHAR, MPI_ANY_SOURCE, 0, reversed, &receive);
  CALL(100, MPI_Send, data + 1000, 100, MPI_CHAR, 3 - (rank ^ 1), 0, reversed);
  CALL(0, MPI_Comm_free, &reversed);
  CALL(0, MPI_Wait, &receive, MPI_STATUS_IGNORE);
  CALL(0, MPI_Comm_split, WORLD, rank / 2, 0, &node);
  CALL(0, MPI_Intercomm_create, node, 0, WORLD, rank < 2 ? 2 : 0, 0, &across);
  CALL(2000, MPI_Sendrecv_replace, data, 1000, MPI_CHAR, rank % 2, 0, rank % 2, 0, across,
       MPI_STATUS_IGNORE);
  CALL(0, MPI_Sendrecv_replace, data, 0, MPI_CHAR, rank % 2, 0, rank % 2, 0, across,
       MPI_STATUS_IGNORE);
}

static void await_file(const char *name) {
  while (access(name, F_OK) != 0) usleep(10000);
}

// Five ranks. The last is late; one waits for its message, one polls for it, two are in a barrier.
static void is_held_up(void) {
  MPI_Comm reversed;
  MPI_Comm_split(WORLD, 0, -rank, &reversed);
  MPI_Barrier(reversed);
  if (rank == 4) await_file("go");
  for (int to = 3; rank == 4 && to < 5; to++) MPI_Send(data, 1, MPI_CHAR, to, 0, reversed);
  for (int found = rank != 1; !found;) MPI_Iprobe(0, 0, reversed, &found, MPI_STATUS_IGNORE);
  if (rank < 2) MPI_Recv(data, 1, MPI_CHAR, 0, 0, reversed, MPI_STATUS_IGNORE);
  MPI_Barrier(reversed);
}

// Five ranks. The first four work in pairs, long after they have parted, and the last serves rank
// 0.
static void works_in_teams(void) {
  MPI_Comm team;
  MPI_Comm_split(WORLD, rank / 2, 0, &team);
  sleep(7);
  MPI_Barrier(team);
  if (rank == 0) MPI_Send(data, 1, MPI_CHAR, 4, 0, WORLD);
  if (rank == 4) MPI_Recv(data, 1, MPI_CHAR, MPI_ANY_SOURCE, 0, WORLD, MPI_STATUS_IGNORE);
  if (rank == 3) await_file("go");
  if (rank / 2 == 1) MPI_Barrier(team);
  await_file("go");
}

// Until 0.3 s after that file appears.
static void poll_with(void (*between)(void), const char *last_file) {
  if (rank == 1) {
    await_file(last_file);
    usleep(300000);
    CALL(8, MPI_Send, data, 8, MPI_CHAR, 0, 0, WORLD);
    return;
  }
  MPI_Request receive;
  CALL(8, MPI_Irecv, data, 99, MPI_CHAR, 1, 0, WORLD, &receive);
  fclose(fopen("polling", "w"));
  for (int done = 0; !done; between()) CALL(0, MPI_Test, &receive, &done, MPI_STATUS_IGNORE);
}

static void nothing(void) {}

static void work(void) {
  for (double start = MPI_Wtime(); MPI_Wtime() - start < 100e-6;) continue;
}

static void nap(void) { usleep(50); }

static void doze(void) { usleep(2000); }

static void spins(void) { poll_with(nothing, "polling"); }
static void naps(void) { poll_with(nap, "polling"); }
static void works(void) { poll_with(work, "polling"); }
static void dozes(void) { poll_with(doze, "go"); }
static void dozes_briefly(void) { poll_with(doze, "polling"); }

#define RUN_IF_NAMED(scenario) \
  if (strcmp(argv[1], #scenario) == 0) scenario()

int main(int argc, char **argv) {
  CHECK(argc == 2);
  program = argv[0];
  if (strcmp(argv[1], "uses_session_only") == 0) {
    uses_session();
    return 0;
  }
  begin(MPI_THREAD_SINGLE);
  RUN_IF_NAMED(ordinary);
  RUN_IF_NAMED(forks);
  RUN_IF_NAMED(aborts);
  RUN_IF_NAMED(is_killed);
  RUN_IF_NAMED(spawns);
  RUN_IF_NAMED(uses_session);
  RUN_IF_NAMED(escapes_an_error);
  RUN_IF_NAMED(crosses_nodes);
  RUN_IF_NAMED(is_held_up);
  RUN_IF_NAMED(spins);
  RUN_IF_NAMED(naps);
  RUN_IF_NAMED(works);
  RUN_IF_NAMED(dozes);
  RUN_IF_NAMED(dozes_briefly);
  RUN_IF_NAMED(works_in_teams);
  return end();
}
