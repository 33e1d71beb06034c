package org.laggard.analysis.simulation;

import java.util.Arrays;
import org.laggard.schemas.CallInProgress;
import org.laggard.schemas.Cells;
import org.laggard.schemas.ProcessState;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RankSample;

/** One rank of a {@link SimulatedJob}. Tests set the fields. */
public final class SimulatedRank {
  private static final double SECOND_NANOS = 1e9;

  public final RankSample sample;
  public double workSeconds = 0.05;

  /** The share of the time that it waits for a core, which stretches its work. */
  public double delayed;

  /** The share of the time that it wants no core. */
  public double asleep;

  public double otherThreadsCpu;
  public double writeSeconds;

  /** The call that it is stuck in while the job stands still; null is outside MPI. */
  public CallInProgress stuckIn;

  /** It does so even while the job runs. */
  public boolean standsStill;

  /** Its cell for the latest second. */
  final byte[] cell = new byte[Cells.BYTES];

  private double steps;

  public SimulatedRank(int rank) {
    sample =
        RankSample.newBuilder()
            .setRank(rank)
            .setPid(1000 + rank)
            .setPhase(RankPhase.RUNNING)
            .setProcessState(ProcessState.RUNNING)
            .setStartedNanos(1)
            .setInitEnteredNanos(2)
            .setInitLeftNanos(3L)
            .setCpuNanos(0L)
            .setRunQueueNanos(0L)
            .setWrittenBytes(0L)
            .build();
  }

  public void waitsFor(String call, Integer peer) {
    stuckIn = new CallInProgress(call, 0L, false, peer, null, null);
  }

  public void waitsInCollective(String call, long sequence) {
    stuckIn = new CallInProgress(call, 0L, false, null, 7L, sequence);
  }

  /** In a collective of the team with that key. */
  public void waitsWithTeam(String call, int key) {
    stuckIn = new CallInProgress(call, 0L, false, null, (long) key << Integer.SIZE | 1, 1L);
  }

  public void finalizes() {
    sample.setPhase(RankPhase.IN_FINALIZE);
    waitsFor("MPI_Finalize", null);
  }

  public void becomes(ProcessState state) {
    sample.setProcessState(state);
  }

  public boolean isStopped() {
    return sample.getProcessState() == ProcessState.STOPPED;
  }

  /** One second in which it takes this many steps. */
  public void step(double count, double busy, boolean polls, int writtenBytes) {
    long whole = (long) (steps + count) - (long) steps;
    steps += count;
    pass(busy);
    Cells.set(cell, Cells.BUSY, busy);
    Cells.set(cell, Cells.OPERATIONS, (double) whole);
    sample.setInProgress(null);
    stuckIn = null;
    sample.setCalls(sample.getCalls() + whole);
    sample.setOperations(sample.getOperations() + whole);
    sample.setCompletions(sample.getCompletions() + whole);
    if (polls) {
      sample.setPollingNanos(sample.getPollingNanos() + nanos(1 - busy));
      sample.setFailedPolls(sample.getFailedPolls() + (long) (1e6 * (1 - busy)));
    }
    if (writeSeconds > 0) {
      sample.setFileOperations(sample.getFileOperations() + whole);
      sample.setFileBytes(sample.getFileBytes() + whole * writtenBytes);
      sample.setFileNanos(sample.getFileNanos() + nanos(whole * writeSeconds));
    }
  }

  /** One second in which nothing completes. */
  public void standStill() {
    Arrays.fill(cell, (byte) 0);
    if (sample.getPhase() != RankPhase.RUNNING && sample.getPhase() != RankPhase.IN_FINALIZE) {
      return;
    }
    pass(stuckIn == null ? 1 : 0);
    if (isStopped()) {
      sample.setStoppedNanos(sample.getStoppedNanos() + nanos(1));
      sample.setStoppedInMpiNanos(sample.getStoppedInMpiNanos() + nanos(stuckIn == null ? 0 : 1));
    }
    if (stuckIn != null) {
      stuckIn.setElapsedNanos(stuckIn.getElapsedNanos() + nanos(1));
    }
    sample.setInProgress(stuckIn);
  }

  private void pass(double busy) {
    Cells.set(cell, Cells.BUSY, isStopped() ? 0 : busy);
    Cells.set(cell, Cells.DELAYED, sample.getProcessState() == ProcessState.RUNNING ? delayed : 0);
    sample.setElapsedNanos(sample.getElapsedNanos() + nanos(1));
    sample.setMpiNanos(sample.getMpiNanos() + nanos(1 - busy));
    if (sample.getProcessState() == ProcessState.RUNNING) {
      sample.setCpuNanos(sample.getCpuNanos() + nanos(1 - delayed - asleep + otherThreadsCpu));
      sample.setRunQueueNanos(sample.getRunQueueNanos() + nanos(delayed));
    }
  }

  private static long nanos(double seconds) {
    return (long) (seconds * SECOND_NANOS);
  }
}
