// Makes the MPI behind it describe itself as $DESCRIPTION says.
#include <stdlib.h>
#include <string.h>

int PMPI_Get_library_version(char *description, int *length) {
  *length = (int)strlen(strcpy(description, getenv("DESCRIPTION")));
  return 0;
}
