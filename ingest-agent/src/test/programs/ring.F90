! The same traffic as ring.cpp and ring.py. Built with -DMPIF_H, -DUSE_MPI or -DUSE_MPI_F08.
program ring
#if defined(USE_MPI_F08)
  use mpi_f08
#elif defined(USE_MPI)
  use mpi
#endif
  implicit none
#if defined(MPIF_H)
  include 'mpif.h'
#endif
#if defined(USE_MPI_F08)
  type(MPI_Request) :: requests(2)
  type(MPI_Comm) :: comm
  type(MPI_File) :: file
#else
  integer :: requests(2), comm, file
#endif
  integer :: rank, round, error, outgoing(100), incoming(100)
  integer(MPI_OFFSET_KIND) :: offset

  call MPI_Init(error)
  call MPI_Comm_dup(MPI_COMM_WORLD, comm, error)
  call MPI_Comm_rank(comm, rank, error)
  outgoing = rank + 1
  do round = 1, 10
    call MPI_Irecv(incoming, 100, MPI_INTEGER, MPI_ANY_SOURCE, 0, comm, requests(1), error)
    call MPI_Isend(outgoing, 25, MPI_INTEGER, 1 - rank, 0, comm, requests(2), error)
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)
  end do
  if (rank == 0) call MPI_Send(outgoing, 7, MPI_INTEGER, 1, 1, comm, error)
  if (rank == 1) call MPI_Recv(incoming, 100, MPI_INTEGER, 0, 1, comm, MPI_STATUS_IGNORE, error)
  call MPI_Allreduce(MPI_IN_PLACE, outgoing, 3, MPI_INTEGER, MPI_SUM, comm, error)
  if (outgoing(1) /= 3) error stop 'wrong sum'
  call MPI_File_open(comm, 'data', MPI_MODE_CREATE + MPI_MODE_WRONLY, MPI_INFO_NULL, file, error)
  offset = 400 * rank
  call MPI_File_write_at_all(file, offset, outgoing, 100, MPI_INTEGER, MPI_STATUS_IGNORE, error)
  call MPI_File_close(file, error)
  call MPI_Barrier(comm, error)
  call MPI_Comm_free(comm, error)
  call MPI_Finalize(error)
end program
