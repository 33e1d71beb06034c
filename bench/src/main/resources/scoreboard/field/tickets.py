"""Small jobs in the shape of users' tickets: tickets.py CASE SECONDS."""
import sys
import time

from mpi4py import MPI

STEP_SECONDS = 0.02
world = MPI.COMM_WORLD


def advance(group, seconds, step_seconds=STEP_SECONDS):
    """Sleeps in place of work, and naps while it waits, so that four ranks fit two cores."""
    for _ in range(round(seconds / step_seconds)):
        time.sleep(step_seconds)
        barrier = group.Ibarrier()
        while not barrier.Test():
            time.sleep(0.0002)


def one_writer(seconds):
    for _ in range(round(seconds / 6)):
        advance(world, 2)
        time.sleep(4 if world.rank == 0 else 0)


def members(seconds):
    number = world.rank // 2
    member = world.Split(number)
    advance(member, seconds / 2)
    advance(member, seconds / 2, STEP_SECONDS * (2.5 if number == 0 else 1))


def early_exit(_):
    advance(world, 4)
    if world.rank == 1:
        raise FileNotFoundError("the input of rank 1")
    world.allreduce(0)


def exchange(seconds):
    sent, received = bytearray(1 << 15), bytearray(1 << 15)
    end = time.monotonic() + seconds
    while world.bcast(time.monotonic() < end):
        for _ in range(10_000):
            world.Sendrecv(sent, 1 - world.rank, recvbuf=received)


CASES = {case.__name__: case for case in (one_writer, members, early_exit, exchange)}
CASES[sys.argv[1]](float(sys.argv[2]))
