"""Shallow-water waves in strips: waves.py SECONDS CELLS STEPS_BETWEEN_SNAPSHOTS."""
import sys
import time

import numpy as np
from mpi4py import MPI

seconds, cells, snapshot_steps = float(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
world = MPI.COMM_WORLD
above, below = (world.rank - 1) % world.size, (world.rank + 1) % world.size
rows = cells // world.size
y, x = np.mgrid[world.rank * rows - 1 : (world.rank + 1) * rows + 1, :cells] / cells
height = 1 + 0.1 * np.exp(-50 * ((x - 0.4) ** 2 + (y - 0.5) ** 2))
u, v = np.zeros_like(height), np.zeros_like(height)
DT = 0.2


def exchange(*fields):
    for field in fields:
        world.Sendrecv(field[1], above, recvbuf=field[-1], source=below)
        world.Sendrecv(field[-2], below, recvbuf=field[0], source=above)


def accelerate():
    u[1:-1] -= DT * (np.roll(height[1:-1], -1, axis=1) - height[1:-1])
    v[1:-1] -= DT * (height[2:] - height[1:-1])


def flow():
    across, down = u[1:-1] * height[1:-1], v * height
    height[1:-1] -= DT * (across - np.roll(across, 1, axis=1) + down[1:-1] - down[:-2])


def timed(work, *arguments):
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


start = time.perf_counter()
step = elapsed = computing = writing = 0
while elapsed < seconds:
    step += 1
    computing += timed(accelerate)
    exchange(u, v)
    computing += timed(flow)
    exchange(height)
    if step % 50 == 0:
        elapsed = world.allreduce(time.perf_counter() - start, MPI.MAX)
        volume = world.allreduce(height[1:-1].sum())
        if world.rank == 0:
            print(f"step {step}: volume {volume:.3f}")
    if step % snapshot_steps == 0:
        whole = np.empty((rows * world.size, cells)) if world.rank == 0 else None
        world.Gather(height[1:-1], whole)
        if world.rank == 0:
            writing += timed(np.savez_compressed, "snapshot", whole)

busy = world.gather(computing + writing)
if world.rank == 0:
    print(f"busy: mean {np.mean(busy):.3f} s, max {max(busy):.3f} s")
    print(f"rank 0 alone: {writing:.3f} s of {elapsed:.3f} s")
