// Threads that exchange messages at once, in waves, so that more come and go than the file has
// rows.
#include <pthread.h>

#include "tally.h"

enum { THREADS = 4, WAVES = 18, ROUNDS = 3 };

static MPI_Comm own_comm[THREADS];

static void *exchange(void *argument) {
  int thread = (int)(long)argument, out[64] = {0}, in[64];
  for (int round = 0; round < ROUNDS; round++) {
    MPI_Comm comm = round % 2 ? own_comm[thread] : MPI_COMM_WORLD;
    int count = 10 * thread + round, done = 0;
    MPI_Request receive, send;
    CALL(4 * count, MPI_Irecv, in, 64, MPI_INT, MPI_ANY_SOURCE, thread, comm, &receive);
    CALL(4 * count, MPI_Isend, out, count, MPI_INT, right, thread, comm, &send);
    while (!done) {
      CALL(0, MPI_Test, &receive, &done, MPI_STATUS_IGNORE);
      if (!done) sched_yield();
    }
    CALL(0, MPI_Wait, &send, MPI_STATUS_IGNORE);
  }
  return NULL;
}

int main(void) {
  begin(MPI_THREAD_MULTIPLE);
  for (int i = 0; i < THREADS; i++) CALL(0, MPI_Comm_split, MPI_COMM_WORLD, 0, 0, &own_comm[i]);
  for (int wave = 0; wave < WAVES; wave++) {
    pthread_t threads[THREADS];
    for (long i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, exchange, (void *)i);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  }
  return end();
}
