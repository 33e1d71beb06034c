"""Writes *.out from Python, and through libraries that are loaded after MPI_Init."""
import sys

sys.dont_write_bytecode = True

from mpi4py import MPI  # noqa: F401

import h5py
import numpy

with open("text.out", "w") as file:
    file.writelines(f"{i}\n" for i in range(30000))
numpy.arange(100_000).tofile("array.out")
with h5py.File("hdf5.out", "w") as file:
    file["rows"] = numpy.arange(500_000)
