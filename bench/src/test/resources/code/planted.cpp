// planted uneven SECONDS. Rank 1 does more than the others. Tests find lines by their marks.
#define OMPI_SKIP_MPICXX
#define MPICH_SKIP_MPICXX
#include <mpi.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

namespace mesh {
template <typename Cell>
struct Grid {
  std::vector<Cell> cells = std::vector<Cell>(40000);

  __attribute__((noinline)) void advance() {
    for (Cell &cell : cells) cell = static_cast<Cell>(std::rand());
  }

  __attribute__((noinline)) void rebuild_grid() {
    std::sort(cells.begin(), cells.end());  // <planted>
    cells[0] = 0;
  }
};
}  // namespace mesh

int main(int count, char **arguments) {
  int rank;
  MPI_Init(&count, &arguments);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  mesh::Grid<double> grid;
  for (double start = MPI_Wtime(), seconds = 0; seconds < std::atof(arguments[2]);) {
    grid.advance();
    if (rank == 1) grid.rebuild_grid();
    seconds = MPI_Wtime() - start;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);  // <meeting>
  }
  return MPI_Finalize();
}
