// Every way to send, receive and complete a message, around a ring. Receive buffers are always
// larger than what arrives.
#include "tally.h"

#define WORLD MPI_COMM_WORLD
#define FROM(source, tag) in, ROOM, MPI_INT, source, tag, WORLD
#define TO(count, tag) out, count, MPI_INT, right, tag, WORLD

enum { ROOM = 100000, MANY = 700 };

static int out[ROOM], in[ROOM];
static MPI_Request receive, send;

#define IN_EACH_WAY(Send, Isend, Send_init)                     \
  CALL(40, L(MPI_Irecv), FROM(left, 1), &receive);              \
  CALL(0, MPI_Barrier, WORLD);                                  \
  CALL(40, L(Send), TO(10, 1));                                 \
  CALL(0, MPI_Wait, &receive, MPI_STATUS_IGNORE);               \
  CALL(80, L(MPI_Irecv), FROM(left, 1), &receive);              \
  CALL(0, MPI_Barrier, WORLD);                                  \
  CALL(80, L(Isend), TO(20, 1), &send);                         \
  wait_for_both();                                              \
  CALL(0, L(MPI_Recv_init), FROM(left, MPI_ANY_TAG), &receive); \
  CALL(0, L(Send_init), TO(30, 1), &send);                      \
  use_persistent_pair()

static void wait_for_both(void) {
  CALL(0, MPI_Wait, &send, MPI_STATUS_IGNORE);
  CALL(0, MPI_Wait, &receive, MPI_STATUS_IGNORE);
}

static void use_persistent_pair(void) {
  for (int i = 0; i < 3; i++) {
    CALL(120, MPI_Start, &receive);
    CALL(0, MPI_Barrier, WORLD);
    CALL(120, MPI_Startall, 1, &send);
    wait_for_both();
    wait_for_both();  // they are inactive now
  }
  CALL(0, MPI_Request_free, &send);
  CALL(0, MPI_Request_free, &receive);
}

static void send_modes(void) {
  static char buffer[65536];
  MPI_Buffer_attach(buffer, sizeof buffer);
  IN_EACH_WAY(MPI_Send, MPI_Isend, MPI_Send_init);
  IN_EACH_WAY(MPI_Bsend, MPI_Ibsend, MPI_Bsend_init);
  IN_EACH_WAY(MPI_Ssend, MPI_Issend, MPI_Ssend_init);
  IN_EACH_WAY(MPI_Rsend, MPI_Irsend, MPI_Rsend_init);
  void *detached;
  count_t detached_size;
  CALL(0, L(MPI_Buffer_detach), &detached, &detached_size);
}

static void odd_messages(void) {
  MPI_Status status;
  CALL(4 * ROOM, L(MPI_Isend), TO(ROOM, 7), &send);
  CALL(4 * ROOM, L(MPI_Recv), FROM(MPI_ANY_SOURCE, 7), &status);
  CHECK(status.MPI_SOURCE == left && status.MPI_TAG == 7 && in[ROOM - 1] == left);
  CALL(0, MPI_Wait, &send, MPI_STATUS_IGNORE);
  CALL(0, L(MPI_Sendrecv), out, 0, MPI_INT, right, 2, FROM(left, 2), MPI_STATUS_IGNORE);
  CALL(24, L(MPI_Sendrecv_replace), in, 3, MPI_INT, right, 3, left, 3, WORLD, MPI_STATUS_IGNORE);

  CALL(0, L(MPI_Send), out, 5, MPI_INT, MPI_PROC_NULL, 0, WORLD);
  CALL(0, L(MPI_Recv), FROM(MPI_PROC_NULL, 0), MPI_STATUS_IGNORE);
  CALL(0, L(MPI_Isend), out, 5, MPI_INT, MPI_PROC_NULL, 0, WORLD, &send);
  CALL(0, L(MPI_Irecv), FROM(MPI_PROC_NULL, 0), &receive);
  wait_for_both();

  CALL(0, L(MPI_Irecv), FROM(left, 99), &receive);
  CALL(0, MPI_Cancel, &receive);
  CALL(0, MPI_Wait, &receive, MPI_STATUS_IGNORE);
  CALL(8, L(MPI_Isend), TO(2, 4), &send);
  CALL(0, MPI_Request_free, &send);
  CALL(8, L(MPI_Recv), FROM(left, 4), MPI_STATUS_IGNORE);
}

// Each type is freed while in use, so the next may get its handle.
static void derived_types(void) {
  for (int blocks = 1; blocks <= 4; blocks++) {
    MPI_Datatype strided;
    MPI_Type_vector(blocks, 2, 5, MPI_INT, &strided);
    MPI_Type_commit(&strided);
    CALL(24 * blocks, L(MPI_Isend), out, 3, strided, right, 5, WORLD, &send);
    CALL(24 * blocks, L(MPI_Irecv), in, 50, strided, left, 5, WORLD, &receive);
    // This one fills no whole element.
    CALL(8, L(MPI_Sendrecv), out, 1, MPI_INT, right, 6, in + 5000, 9, strided, left, 6, WORLD,
         MPI_STATUS_IGNORE);
    MPI_Type_free(&strided);
    wait_for_both();
  }
}

static void probes(void) {
  MPI_Request sends[4];
  MPI_Status statuses[4];
  MPI_Message message;
  int found = 0;
  for (int i = 0; i < 4; i++) CALL(44, L(MPI_Isend), TO(11, 10 + i), &sends[i]);
  CALL(0, MPI_Probe, left, 10, WORLD, MPI_STATUS_IGNORE);
  CALL(44, L(MPI_Recv), FROM(left, 10), MPI_STATUS_IGNORE);
  while (!found) CALL(0, MPI_Iprobe, MPI_ANY_SOURCE, 11, WORLD, &found, MPI_STATUS_IGNORE);
  CALL(44, L(MPI_Recv), FROM(left, 11), MPI_STATUS_IGNORE);
  CALL(0, MPI_Mprobe, MPI_ANY_SOURCE, 12, WORLD, &message, MPI_STATUS_IGNORE);
  CALL(44, L(MPI_Mrecv), in, ROOM, MPI_INT, &message, MPI_STATUS_IGNORE);
  for (found = 0; !found;) CALL(0, MPI_Improbe, left, 13, WORLD, &found, &message, statuses);
  CALL(44, L(MPI_Imrecv), in, ROOM, MPI_INT, &message, &receive);
  for (found = 0; !found;) CALL(0, MPI_Request_get_status, receive, &found, MPI_STATUS_IGNORE);
  CALL(0, MPI_Wait, &receive, MPI_STATUS_IGNORE);
  CALL(0, MPI_Mprobe, MPI_PROC_NULL, 0, WORLD, &message, statuses);
  CALL(0, L(MPI_Mrecv), in, ROOM, MPI_INT, &message, MPI_STATUS_IGNORE);
  CALL(0, MPI_Waitall, 4, sends, statuses);
}

// Returns how many requests it finished.
static int finish_some(int way, int count, MPI_Request *all, MPI_Status *statuses) {
  static int indices[2 * MANY + 1];
  MPI_Status *status = statuses == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : statuses;
  int done = 1;
  if (way == 0) CALL(0, MPI_Waitall, count + 1, all, statuses);
  if (way == 1) CALL(0, MPI_Testall, count + 1, all, &done, statuses);
  if (way == 2) CALL(0, MPI_Waitany, count + 1, all, indices, status);
  if (way == 3) CALL(0, MPI_Testany, count + 1, all, indices, &done, status);
  if (way == 4) CALL(0, MPI_Waitsome, count + 1, all, &done, indices, statuses);
  if (way == 5) CALL(0, MPI_Testsome, count + 1, all, &done, indices, statuses);
  for (int i = 0; way == 6 && i < count; i++) {
    for (done = 0; !done;) CALL(0, MPI_Test, &all[i], &done, status);
  }
  return way < 2 || way == 6 ? done * count : done;
}

static void completions(int pairs, MPI_Status *statuses) {
  static MPI_Request all[2 * MANY + 1];
  for (int way = 0; way < 7; way++) {
    for (int i = 0; i < pairs; i++) {
      CALL(4 * (i % 9), L(MPI_Irecv), in + 10 * i, 10, MPI_INT, left, 20 + i, WORLD, &all[2 * i]);
      CALL(4 * (i % 9), L(MPI_Isend), TO(i % 9, 20 + i), &all[2 * i + 1]);
    }
    all[2 * pairs] = MPI_REQUEST_NULL;
    for (int open = 2 * pairs; open > 0;) open -= finish_some(way, 2 * pairs, all, statuses);
    finish_some(way, 2 * pairs, all, statuses);  // all are null now
  }
}

static void errors(void) {
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  tally(TEXT_OF(L(MPI_Send)), 0);
  CHECK(L(MPI_Send)(out, 1, MPI_INT, size + 5, 0, WORLD) != MPI_SUCCESS);
  tally(TEXT_OF(L(MPI_Send)), 0);
  CHECK(L(MPI_Send)(out, 1, MPI_DATATYPE_NULL, right, 0, WORLD) != MPI_SUCCESS);
}

#if HAS_MPI_4
static void mpi_4_messages(void) {
  CALL(56, L(MPI_Isendrecv), out, 7, MPI_INT, right, 8, in, 7, MPI_INT, left, 8, WORLD, &send);
  CALL(0, MPI_Wait, &send, MPI_STATUS_IGNORE);
  CALL(24, L(MPI_Isendrecv_replace), in, 3, MPI_INT, right, 9, left, 9, WORLD, &send);
  CALL(0, MPI_Wait, &send, MPI_STATUS_IGNORE);
  CALL(0, MPI_Psend_init, out, 4, 10, MPI_INT, right, 1, WORLD, MPI_INFO_NULL, &send);
  CALL(0, MPI_Precv_init, in, 4, 10, MPI_INT, left, 1, WORLD, MPI_INFO_NULL, &receive);
  CALL(160, MPI_Start, &send);
  CALL(160, MPI_Start, &receive);
  int last = 3, arrived = 0;
  CALL(0, MPI_Pready, 0, send);
  CALL(0, MPI_Pready_range, 1, 2, send);
  CALL(0, MPI_Pready_list, 1, &last, send);
  CALL(0, MPI_Parrived, receive, 0, &arrived);
  wait_for_both();
  CALL(0, MPI_Request_free, &send);
  CALL(0, MPI_Request_free, &receive);
}
#endif

int main(void) {
  static MPI_Status statuses[2 * MANY + 1];
  begin(MPI_THREAD_SINGLE);
  for (int i = 0; i < ROOM; i++) out[i] = rank;
  send_modes();
  odd_messages();
  derived_types();
  probes();
  completions(2, statuses);
  completions(MANY, MPI_STATUSES_IGNORE);
#if HAS_MPI_4
  mpi_4_messages();
#endif
  errors();
  return end();
}
