"""A master that sleeps between two maps: python3 -m mpi4py.futures idle_pool.py SECONDS."""
import sys
import time

from mpi4py.futures import MPIPoolExecutor

if __name__ == "__main__":
    with MPIPoolExecutor() as pool:
        list(pool.map(time.sleep, [0.1] * 40))
        time.sleep(float(sys.argv[1]))
        list(pool.map(time.sleep, [0.1] * 40))
