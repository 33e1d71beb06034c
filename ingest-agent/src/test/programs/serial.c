// Built with -DSTAND_IN, the kind of library that serial builds link in place of MPI; else its
// user.
int MPI_Init(int *argc, char ***argv);
int MPI_Barrier(int comm);

#ifdef STAND_IN
int MPI_Init(int *argc, char ***argv) { return argc && argv ? 40 : 0; }
int MPI_Barrier(int comm) { return comm; }
#else
int main(int argc, char **argv) { return MPI_Init(&argc, &argv) + MPI_Barrier(2); }
#endif
