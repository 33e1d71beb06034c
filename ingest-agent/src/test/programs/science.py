"""Prints results from three packages that load much native code, two of them with MPI."""
import glob
import sys

# Debian puts it on the path only along with all of PETSc's development files.
sys.path += glob.glob("/usr/lib/petscdir/*/*-real/lib/python3/dist-packages")

import h5py
import numpy
from mpi4py import MPI
from petsc4py import PETSc

world = MPI.COMM_WORLD
with h5py.File("data.h5", "w", driver="mpio", comm=world) as file:
    file.create_dataset("rows", (world.size, 4), "i")[world.rank] = numpy.arange(4) + world.rank
vector = PETSc.Vec().createMPI(100)
vector.set(2)
norm = vector.norm()
if world.rank == 0:
    with h5py.File("data.h5", "r") as file:
        rows = file["rows"][:]
    print((rows @ rows.T).tolist(), norm)
