// As Wi4MPI's libmpi.so in interface mode, it stands before an MPI, lets that describe itself, and
// has handles of its own. Those of the MPI behind it are fatal errors.
#include <stdlib.h>

int PMPI_Status_set_elements_x(void) { abort(); }
