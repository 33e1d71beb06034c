// An independent count of an application's calls and of the bytes it sends. Each rank prints
// "tally CALL COUNT BYTES" as it ends.
#include <mpi.h>
#include <stdio.h>

enum call { SEND, ISEND, SENDRECV, IRECV, WAIT, TESTANY, ALLREDUCE, BCAST, CALLS };

static const char *const NAMES[CALLS] = {"MPI_Send", "MPI_Isend",   "MPI_Sendrecv",  "MPI_Irecv",
                                         "MPI_Wait", "MPI_Testany", "MPI_Allreduce", "MPI_Bcast"};
static long counts[CALLS], sent_bytes[CALLS];

static void tally_send(enum call call, int count, MPI_Datatype type, int to) {
  int size;
  PMPI_Type_size(type, &size);
  counts[call]++;
  if (to != MPI_PROC_NULL) sent_bytes[call] += (long)count * size;
}

int MPI_Send(const void *data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
  tally_send(SEND, count, type, to);
  return PMPI_Send(data, count, type, to, tag, comm);
}

int MPI_Isend(const void *data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request *request) {
  tally_send(ISEND, count, type, to);
  return PMPI_Isend(data, count, type, to, tag, comm, request);
}

int MPI_Sendrecv(const void *out, int out_count, MPI_Datatype out_type, int to, int out_tag,
                 void *in, int in_count, MPI_Datatype in_type, int from, int in_tag, MPI_Comm comm,
                 MPI_Status *status) {
  tally_send(SENDRECV, out_count, out_type, to);
  return PMPI_Sendrecv(out, out_count, out_type, to, out_tag, in, in_count, in_type, from, in_tag,
                       comm, status);
}

int MPI_Irecv(void *data, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
              MPI_Request *request) {
  counts[IRECV]++;
  return PMPI_Irecv(data, count, type, from, tag, comm, request);
}

int MPI_Wait(MPI_Request *request, MPI_Status *status) {
  counts[WAIT]++;
  return PMPI_Wait(request, status);
}

int MPI_Testany(int count, MPI_Request requests[], int *index, int *done, MPI_Status *status) {
  counts[TESTANY]++;
  return PMPI_Testany(count, requests, index, done, status);
}

int MPI_Allreduce(const void *out, void *in, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  counts[ALLREDUCE]++;
  return PMPI_Allreduce(out, in, count, type, op, comm);
}

int MPI_Bcast(void *data, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  counts[BCAST]++;
  return PMPI_Bcast(data, count, type, root, comm);
}

int MPI_Finalize(void) {
  for (int call = 0; call < CALLS; call++) {
    if (counts[call])
      fprintf(stderr, "tally %s %ld %ld\n", NAMES[call], counts[call], sent_bytes[call]);
  }
  return PMPI_Finalize();
}
