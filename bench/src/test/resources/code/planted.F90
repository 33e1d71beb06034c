! planted uneven SECONDS. Rank 1 does more than the others. Tests find lines by their marks.
module mesh
  implicit none
  double precision :: cells(100000) = 1
contains
  subroutine advance()
    cells = cos(cells)
  end subroutine

  subroutine rebuild_grid()
    cells = sin(exp(cells)) + log(2 + cells) ! <planted>
  end subroutine
end module

program planted
  use mesh
#ifdef F08
  use mpi_f08
#else
  use mpi
#endif
  implicit none
  integer :: rank, error
  double precision :: start, mine, seconds = 0, limit
  character(16) :: word

  call get_command_argument(2, word)
  read (word, *) limit
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  start = MPI_Wtime()
  do while (seconds < limit)
    call advance()
    if (rank == 1) call rebuild_grid()
    mine = MPI_Wtime() - start
    call MPI_Allreduce(mine, seconds, 1, MPI_DOUBLE_PRECISION, MPI_MAX, MPI_COMM_WORLD, error) ! <meeting>
  end do
  call MPI_Finalize(error)
end program
