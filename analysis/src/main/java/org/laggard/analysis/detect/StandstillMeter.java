package org.laggard.analysis.detect;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.laggard.schemas.CallInProgress;
import org.laggard.schemas.ProcessState;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.state.NodeWatchMemory;
import org.laggard.schemas.state.Standstill;
import org.laggard.schemas.state.WaitGroup;

/**
 * Notes which of a node's ranks are stopped, dead, blocked, absent from MPI or long in one call.
 */
final class StandstillMeter {
  static final String FINALIZE = "MPI_Finalize";

  private static final int MOST_NAMED = 16;
  private static final int MOST_GROUPS = 256;

  private final Standstill found = new Standstill();
  private final double longWaitSeconds;

  private StandstillMeter(double longWaitSeconds) {
    this.longWaitSeconds = longWaitSeconds;
    found.setAbsent(new ArrayList<>());
    found.setStopped(new ArrayList<>());
    found.setBlocked(new ArrayList<>());
    found.setDied(new ArrayList<>());
    found.setWaits(new ArrayList<>());
  }

  static Standstill measure(
      NodeWatchMemory memory, List<RankTrack> ranks, double seconds, double longWaitSeconds) {
    boolean progress = false;
    long stoppedNanos = -memory.getCounters().getStoppedNanos();
    for (RankTrack rank : ranks) {
      progress |= rank.completions > 0 || rank.sample.getPhase() == RankPhase.IN_INIT;
      stoppedNanos += rank.sample.getStoppedNanos();
    }
    memory.setQuietSeconds(progress ? 0 : (float) (memory.getQuietSeconds() + seconds));

    var meter = new StandstillMeter(longWaitSeconds);
    Standstill found = meter.found;
    found.setQuietSeconds(memory.getQuietSeconds());
    ranks.forEach(meter::note);
    double stoppedEach = stoppedNanos / 1e9 / Math.max(1, found.getStoppedCount());
    found.setStoppedSeconds((float) Math.max(0, Math.min(seconds, stoppedEach)));
    memory.setWaitingSeconds(
        progress || found.getWaiting() == 0 ? 0 : (float) (memory.getWaitingSeconds() + seconds));
    found.setWaitingSeconds(memory.getWaitingSeconds());
    memory.setBlockedSeconds(
        found.getBlocked().isEmpty() ? 0 : (float) (memory.getBlockedSeconds() + seconds));
    found.setBlockedSeconds(memory.getBlockedSeconds());
    return found;
  }

  static long stoppedNanos(List<RankSample> ranks) {
    long nanos = 0;
    for (RankSample rank : ranks) {
      nanos += rank.getStoppedNanos();
    }
    return nanos;
  }

  private void note(RankTrack rank) {
    RankSample sample = rank.sample;
    if (sample.getPhase() == RankPhase.DIED) {
      name(found.getDied(), rank);
    } else if (sample.getProcessState() == ProcessState.STOPPED) {
      found.setStoppedCount(found.getStoppedCount() + 1);
      name(found.getStopped(), rank);
    } else if (sample.getPhase() == RankPhase.IN_FINALIZE) {
      CallInProgress call = sample.getInProgress();
      long nanos = call != null ? call.getElapsedNanos() : (long) (found.getQuietSeconds() * 1e9);
      if (nanos >= longWaitSeconds * 1e9) {
        join(rank, new CallInProgress(FINALIZE, nanos, false, null, null, null));
      }
    } else if (rank.isRunning()) {
      noteRunning(rank);
    }
  }

  private void noteRunning(RankTrack rank) {
    CallInProgress call = rank.sample.getInProgress();
    // A rank that reads or writes, however slowly, uses some processor time.
    if (rank.sample.getProcessState() == ProcessState.DISK_WAIT && rank.cpu == 0 && !rank.wrote) {
      name(found.getBlocked(), rank);
    }
    if (rank.busy < 0.5) {
      found.setWaiting(found.getWaiting() + 1);
      if (call != null && call.getElapsedNanos() >= longWaitSeconds * 1e9) {
        join(rank, call);
      }
    } else if (call == null && rank.calls == 0 && rank.failedPolls == 0) {
      found.setAbsentCount(found.getAbsentCount() + 1);
      if (found.getQuietSeconds() >= longWaitSeconds) {
        name(found.getAbsent(), rank);
        found.setAbsentWriting(found.getAbsentWriting() || rank.wrote);
      }
    }
  }

  private void join(RankTrack rank, CallInProgress call) {
    float seconds = (float) (call.getElapsedNanos() / 1e9);
    boolean nothingElsePending = rank.sample.getOperations() - rank.sample.getCompletions() <= 1;
    for (WaitGroup group : found.getWaits()) {
      if (isSameWait(group, call)) {
        group.setCount(group.getCount() + 1);
        group.setSeconds(Math.min(group.getSeconds(), seconds));
        group.setNothingElsePending(group.getNothingElsePending() && nothingElsePending);
        name(group.getRanks(), rank);
        return;
      }
    }
    if (found.getWaits().size() < MOST_GROUPS) {
      found
          .getWaits()
          .add(
              new WaitGroup(
                  call.getCall(),
                  call.getPeer(),
                  call.getCommunicator(),
                  call.getCollectiveSequence(),
                  1,
                  new ArrayList<>(List.of(rank.rank())),
                  seconds,
                  nothingElsePending));
    }
  }

  private static boolean isSameWait(WaitGroup group, CallInProgress call) {
    return Objects.equals(group.getPeer(), call.getPeer())
        && Objects.equals(group.getCommunicator(), call.getCommunicator())
        && Objects.equals(group.getCollectiveSequence(), call.getCollectiveSequence())
        && group.getCall().equals(call.getCall());
  }

  private static void name(List<Integer> ranks, RankTrack rank) {
    if (ranks.size() < MOST_NAMED) {
      ranks.add(rank.rank());
    }
  }
}
