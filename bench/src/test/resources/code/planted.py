"""planted.py uneven SECONDS. Rank 1 does more than the others. Tests find lines by their marks."""
import sys

from mpi4py import MPI


def crunch(turns):
    total = 0
    for turn in range(turns):
        total += turn


def rebuild_grid():
    crunch(400000)  # <planted>


world = MPI.COMM_WORLD
start = MPI.Wtime()
seconds = 0
while seconds < float(sys.argv[2]):
    crunch(200000)
    if world.rank == 1:
        rebuild_grid()
    seconds = world.allreduce(MPI.Wtime() - start, op=MPI.MAX)  # <meeting>
