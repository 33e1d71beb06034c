"""The same traffic as ring.F90 and ring.cpp. Python loads MPI late, and not globally."""
from array import array

from mpi4py import MPI

comm = MPI.COMM_WORLD.Dup()
rank = comm.Get_rank()
outgoing = array("i", [rank + 1] * 100)
incoming = array("i", [0] * 100)
for _ in range(10):
    MPI.Request.Waitall([comm.Irecv(incoming, tag=0), comm.Isend([outgoing, 25, MPI.INT], 1 - rank)])
if rank == 0:
    comm.Send([outgoing, 7, MPI.INT], 1, 1)
else:
    comm.Recv(incoming, 0, 1)
comm.Allreduce(MPI.IN_PLACE, [outgoing, 3, MPI.INT])
assert outgoing[0] == 3
file = MPI.File.Open(comm, "data", MPI.MODE_CREATE | MPI.MODE_WRONLY)
file.Write_at_all(400 * rank, outgoing)
file.Close()
comm.Barrier()
comm.Free()
