#define OMPI_SKIP_MPICXX
#include <mpi.h>

#include <fstream>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  {
    std::ofstream out("stream.out");
    for (int i = 0; i < 30000; i++) out << i << '\n';
    out << std::string(100000, 'x');
  }
  return MPI_Finalize();
}
