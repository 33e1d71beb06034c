// Every collective in every form, on three ranks. Arguments that the standard ignores are NULL.
#include "tally.h"

#define WORLD MPI_COMM_WORLD
#define NOTHING NULL, 0, MPI_DATATYPE_NULL

#if HAS_MPI_4
#define PERSISTENTLY(bytes, init, ...)                 \
  CALL(0, init, __VA_ARGS__, MPI_INFO_NULL, &request); \
  CALL(bytes, MPI_Start, &request);                    \
  CALL(0, MPI_Wait, &request, MPI_STATUS_IGNORE);      \
  CALL(0, MPI_Request_free, &request)
#else
#define PERSISTENTLY(...) (void)0
#endif

#define EACH_FORM(bytes, Name, Iname, ...)                  \
  do {                                                      \
    CALL(bytes, L(MPI_##Name), __VA_ARGS__);                \
    CALL(bytes, L(MPI_##Iname), __VA_ARGS__, &request);     \
    CALL(0, MPI_Wait, &request, MPI_STATUS_IGNORE);         \
    PERSISTENTLY(bytes, L(MPI_##Name##_init), __VA_ARGS__); \
  } while (0)

static int out[1000], in[1000];
static MPI_Request request;
static const count_t COUNTS[] = {1, 2, 3}, TWOS[] = {2, 2, 2};
static const offset_t OFFSETS[] = {0, 16, 32};

static void reductions(void) {
  CALL(0, MPI_Ibarrier, WORLD, &request);
  CALL(0, MPI_Wait, &request, MPI_STATUS_IGNORE);
  PERSISTENTLY(0, MPI_Barrier_init, WORLD);
  EACH_FORM(28, Bcast, Ibcast, in, 7, MPI_INT, 1, WORLD);
  EACH_FORM(20, Reduce, Ireduce, out, rank == 0 ? in : NULL, 5, MPI_INT, MPI_SUM, 0, WORLD);
  EACH_FORM(48, Allreduce, Iallreduce, out, in, 6, MPI_LONG, MPI_SUM, WORLD);
  CHECK(in[0] == 3);
  EACH_FORM(8, Scan, Iscan, out, in, 2, MPI_INT, MPI_SUM, WORLD);
  EACH_FORM(12, Exscan, Iexscan, out, in, 3, MPI_INT, MPI_SUM, WORLD);
  EACH_FORM(48, Reduce_scatter_block, Ireduce_scatter_block, out, in, 4, MPI_INT, MPI_SUM, WORLD);
  EACH_FORM(24, Reduce_scatter, Ireduce_scatter, out, in, COUNTS, MPI_INT, MPI_SUM, WORLD);
}

static void rooted(void) {
  count_t own = COUNTS[rank];
  if (rank == 1) {
    EACH_FORM(20, Gather, Igather, MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, 5, MPI_INT, 1, WORLD);
    EACH_FORM(8, Gatherv, Igatherv, MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, COUNTS, OFFSETS,
              MPI_INT, 1, WORLD);
    EACH_FORM(24, Scatter, Iscatter, out, 6, MPI_INT, MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, 1, WORLD);
    EACH_FORM(8, Scatterv, Iscatterv, out, COUNTS, OFFSETS, MPI_INT, MPI_IN_PLACE, 0,
              MPI_DATATYPE_NULL, 1, WORLD);
  } else {
    EACH_FORM(20, Gather, Igather, out, 5, MPI_INT, NOTHING, 1, WORLD);
    EACH_FORM(4 * own, Gatherv, Igatherv, out, own, MPI_INT, NULL, NULL, NULL, MPI_DATATYPE_NULL, 1,
              WORLD);
    EACH_FORM(24, Scatter, Iscatter, NOTHING, in, 6, MPI_INT, 1, WORLD);
    EACH_FORM(4 * own, Scatterv, Iscatterv, NULL, NULL, NULL, MPI_DATATYPE_NULL, in, own, MPI_INT,
              1, WORLD);
  }
}

static void all_to_all(void) {
  count_t own = COUNTS[rank], owns[] = {own, own, own};
  MPI_Datatype types[] = {MPI_CHAR, MPI_INT, MPI_LONG};
  MPI_Datatype own_types[] = {types[rank], types[rank], types[rank]};
  MPI_Datatype ints[] = {MPI_INT, MPI_INT, MPI_INT};
  EACH_FORM(12, Allgather, Iallgather, out, 3, MPI_INT, in, 3, MPI_INT, WORLD);
  EACH_FORM(4 * own, Allgatherv, Iallgatherv, out, own, MPI_INT, in, COUNTS, OFFSETS, MPI_INT,
            WORLD);
  EACH_FORM(60, Alltoall, Ialltoall, out, 5, MPI_INT, in, 5, MPI_INT, WORLD);
  EACH_FORM(24, Alltoallv, Ialltoallv, out, COUNTS, OFFSETS, MPI_INT, in, owns, OFFSETS, MPI_INT,
            WORLD);
  EACH_FORM(26, Alltoallw, Ialltoallw, out, TWOS, OFFSETS, types, in, TWOS, OFFSETS, own_types,
            WORLD);
  CALL(12, L(MPI_Allgather), MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, 3, MPI_INT, WORLD);
  CALL(4 * own, L(MPI_Allgatherv), MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, COUNTS, OFFSETS, MPI_INT,
       WORLD);
  CALL(60, L(MPI_Alltoall), MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, 5, MPI_INT, WORLD);
  CALL(24, L(MPI_Alltoallv), MPI_IN_PLACE, NULL, NULL, MPI_DATATYPE_NULL, in, TWOS, OFFSETS,
       MPI_INT, WORLD);
  CALL(24, L(MPI_Alltoallw), MPI_IN_PLACE, NULL, NULL, NULL, in, TWOS, OFFSETS, ints, WORLD);
}

// Frees the communicator. This rank sends to `neighbours` of them.
static void exchange_with(int neighbours, MPI_Comm comm) {
  const MPI_Aint byte_offsets[] = {0, 16, 32};
  MPI_Datatype ints[] = {MPI_INT, MPI_INT, MPI_INT};
  EACH_FORM(8, Neighbor_allgather, Ineighbor_allgather, out, 2, MPI_INT, in, 2, MPI_INT, comm);
  EACH_FORM(8, Neighbor_allgatherv, Ineighbor_allgatherv, out, 2, MPI_INT, in, TWOS, OFFSETS,
            MPI_INT, comm);
  EACH_FORM(12 * neighbours, Neighbor_alltoall, Ineighbor_alltoall, out, 3, MPI_INT, in, 3, MPI_INT,
            comm);
  EACH_FORM(8 * neighbours, Neighbor_alltoallv, Ineighbor_alltoallv, out, TWOS, OFFSETS, MPI_INT,
            in, TWOS, OFFSETS, MPI_INT, comm);
  EACH_FORM(8 * neighbours, Neighbor_alltoallw, Ineighbor_alltoallw, out, TWOS, byte_offsets, ints,
            in, TWOS, byte_offsets, ints, comm);
  CALL(0, MPI_Comm_free, &comm);
}

static void neighbourhoods(void) {
  MPI_Comm comm, row;
  int no = 0, yes = 1, ends[] = {2, 3, 4}, edges[] = {1, 2, 0, 0};
  CALL(0, MPI_Cart_create, WORLD, 1, &size, &no, 0, &comm);
  CALL(0, MPI_Cart_sub, comm, &yes, &row);
  CALL(0, MPI_Comm_free, &comm);
  exchange_with(rank == 1 ? 2 : 1, row);
  CALL(0, MPI_Graph_create, WORLD, 3, ends, edges, 0, &comm);
  CALL(rank == 0 ? 8 : 4, L(MPI_Neighbor_alltoall), out, 1, MPI_INT, in, 1, MPI_INT, comm);
  CALL(0, MPI_Comm_free, &comm);
  CALL(0, MPI_Dist_graph_create_adjacent, WORLD, 1, &left, &yes, 1, &right, &yes, MPI_INFO_NULL, 0,
       &comm);
  CALL(4, L(MPI_Neighbor_alltoall), out, 1, MPI_INT, in, 1, MPI_INT, comm);
  CALL(0, MPI_Comm_free, &comm);
  CALL(0, MPI_Dist_graph_create, WORLD, 1, &rank, &yes, &right, &yes, MPI_INFO_NULL, 0, &comm);
  CALL(0, MPI_Comm_free, &comm);
}

// Ranks 0 and 1 face rank 2.
static void intercommunicator(void) {
  MPI_Comm side, both, merged;
  CALL(0, MPI_Comm_split, WORLD, rank / 2, 0, &side);
  CALL(0, MPI_Intercomm_create, side, 0, WORLD, rank < 2 ? 2 : 0, 0, &both);
  int root = rank == 0 ? MPI_ROOT : rank == 1 ? MPI_PROC_NULL : 0;
  CALL(rank == 2 ? 16 : 0, L(MPI_Bcast), in, 4, MPI_INT, root, both);
  CALL(rank == 2 ? 12 : 0, L(MPI_Gather), out, 3, MPI_INT, in, 3, MPI_INT, root, both);
  CALL(rank == 2 ? 16 : 8, L(MPI_Alltoall), out, 2, MPI_INT, in, 2, MPI_INT, both);
  CALL(0, MPI_Intercomm_merge, both, rank / 2, &merged);
  CALL(0, MPI_Comm_free, &merged);
  CALL(0, MPI_Comm_free, &both);
  CALL(0, MPI_Comm_free, &side);
}

static void copies(void) {
  MPI_Comm made[7];
  MPI_Group everyone;
  MPI_Comm_group(WORLD, &everyone);
  CALL(0, MPI_Comm_dup, WORLD, &made[0]);
  CALL(0, MPI_Comm_dup_with_info, WORLD, MPI_INFO_NULL, &made[1]);
  CALL(0, MPI_Comm_create, WORLD, everyone, &made[2]);
  CALL(0, MPI_Comm_create_group, WORLD, everyone, 0, &made[3]);
  CALL(0, MPI_Comm_split_type, WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &made[4]);
  CALL(0, MPI_Comm_split, WORLD, rank ? 0 : MPI_UNDEFINED, 0, &made[5]);
  CALL(0, MPI_Comm_idup, WORLD, &made[6], &request);
  CALL(0, MPI_Wait, &request, MPI_STATUS_IGNORE);
  for (int i = 0; i < 7; i++) {
    if (made[i] == MPI_COMM_NULL) continue;
    CALL(0, MPI_Barrier, made[i]);
    CALL(0, MPI_Comm_free, &made[i]);
  }
  CALL(0, MPI_Barrier, MPI_COMM_SELF);
  MPI_Group_free(&everyone);
}

int main(void) {
  begin(MPI_THREAD_SINGLE);
  CHECK(size == 3);
  out[0] = rank;
  reductions();
  rooted();
  all_to_all();
  neighbourhoods();
  intercommunicator();
  copies();
  return end();
}
