program files
  use mpi
  implicit none
  integer :: error, i
  real :: field(100000) = 1
  call MPI_Init(error)
  open(10, file='text.out')
  write(10, '(i8)') (i, i = 1, 30000)
  close(10)
  open(11, file='binary.out', form='unformatted', access='stream')
  write(11) field
  close(11)
  call MPI_Finalize(error)
end program
