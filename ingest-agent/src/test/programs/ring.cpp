// The same traffic as ring.F90 and ring.py, with MPI started and ended by a static object.
#define OMPI_SKIP_MPICXX
#define MPICH_SKIP_MPICXX
#include <mpi.h>

#include <array>
#include <vector>

static struct Environment {
  Environment() { MPI_Init(nullptr, nullptr); }
  ~Environment() { MPI_Finalize(); }
} environment;

int main() {
  MPI_Comm comm;
  int rank;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_rank(comm, &rank);
  std::vector<int> out(100, rank + 1), in(100);
  for (int round = 0; round < 10; round++) {
    std::array<MPI_Request, 2> requests;
    std::array<MPI_Status, 2> statuses;
    MPI_Irecv(in.data(), 100, MPI_INT, MPI_ANY_SOURCE, 0, comm, &requests[0]);
    MPI_Isend(out.data(), 25, MPI_INT, 1 - rank, 0, comm, &requests[1]);
    MPI_Waitall(2, requests.data(), statuses.data());
  }
  if (rank == 0) MPI_Send(out.data(), 7, MPI_INT, 1, 1, comm);
  if (rank == 1) MPI_Recv(in.data(), 100, MPI_INT, 0, 1, comm, MPI_STATUS_IGNORE);
  MPI_Allreduce(MPI_IN_PLACE, out.data(), 3, MPI_INT, MPI_SUM, comm);
  MPI_File file;
  MPI_File_open(comm, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
  MPI_File_write_at_all(file, 400 * rank, out.data(), 100, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
  MPI_Barrier(comm);
  MPI_Comm_free(&comm);
  return out[0] == 3 ? 0 : 1;
}
