package org.laggard.analysis.detect.stall;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.laggard.analysis.measure.NodeInterval;
import org.laggard.analysis.measure.RankInterval;
import org.laggard.schemas.CallInProgress;
import org.laggard.schemas.ProcessState;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RankSample;

/**
 * Notes which of a node's ranks are stopped, dead, blocked, absent from MPI or long in one call.
 */
final class StandstillMeter {
  static final String FINALIZE = "MPI_Finalize";

  /** Bounds what a node passes on. Few nodes have as many ranks. */
  private static final int MOST_GROUPS = 256;

  private final Standstill found = new Standstill();
  private final boolean afresh;
  private final double quietSeconds;
  private final double longWaitSeconds;

  private StandstillMeter(NodeInterval node) {
    afresh = node.isFirst();
    quietSeconds = node.signals().getQuietSeconds();
    longWaitSeconds = node.thresholds().get(StallDetector.PROVEN) / 2;
    found.setAbsent(new ArrayList<>());
    found.setStopped(new ArrayList<>());
    found.setBlocked(new ArrayList<>());
    found.setDied(new ArrayList<>());
    found.setWaits(new ArrayList<>());
  }

  static Standstill measure(NodeInterval node, StandstillMemory memory) {
    var meter = new StandstillMeter(node);
    Standstill found = meter.found;
    long stoppedNanos = 0;
    for (RankInterval rank : node.ranks()) {
      meter.note(rank);
      stoppedNanos += rank.sample.getStoppedNanos();
    }
    double stoppedEach =
        (stoppedNanos - memory.getStoppedNanos()) / 1e9 / Math.max(1, node.signals().getStopped());
    memory.setStoppedNanos(stoppedNanos);
    found.setStoppedSeconds((float) Math.max(0, Math.min(node.seconds(), stoppedEach)));
    if (node.isFirst()) {
      memory.setWaitingSeconds((float) meter.quietSeconds);
    } else {
      boolean waiting = meter.quietSeconds > 0 && found.getWaiting() > 0;
      memory.setWaitingSeconds(waiting ? (float) (memory.getWaitingSeconds() + node.seconds()) : 0);
    }
    found.setWaitingSeconds(memory.getWaitingSeconds());
    memory.setBlockedSeconds(
        found.getBlocked().isEmpty() ? 0 : (float) (memory.getBlockedSeconds() + node.seconds()));
    found.setBlockedSeconds(memory.getBlockedSeconds());
    return found;
  }

  private void note(RankInterval rank) {
    RankSample sample = rank.sample;
    if (sample.getPhase() == RankPhase.DIED) {
      name(found.getDied(), rank);
    } else if (rank.isStopped()) {
      CallInProgress call = sample.getInProgress();
      if (found.getStopped().isEmpty() && call != null) {
        found.setStoppedIn(call.getCall());
      }
      name(found.getStopped(), rank);
      found.setStoppedThroughout(found.getStoppedThroughout() || rank.calls == 0 || afresh);
    } else if (sample.getPhase() == RankPhase.IN_FINALIZE) {
      CallInProgress call = sample.getInProgress();
      long nanos = call != null ? call.getElapsedNanos() : (long) (quietSeconds * 1e9);
      if (nanos >= longWaitSeconds * 1e9) {
        join(rank, new CallInProgress(FINALIZE, nanos, false, null, null, null));
      }
    } else if (rank.isRunning()) {
      noteRunning(rank);
    }
  }

  private void noteRunning(RankInterval rank) {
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
      double seconds = Math.max(quietSeconds, rank.silentSeconds());
      if (seconds >= longWaitSeconds && found.getAbsent().size() < NodeInterval.MOST_NAMED) {
        found
            .getAbsent()
            .add(new Absentee(rank.rank(), (float) seconds, rank.wrote, rank.sample.getTeams()));
      }
    }
  }

  private void join(RankInterval rank, CallInProgress call) {
    float seconds = (float) (call.getElapsedNanos() / 1e9);
    boolean nothingElsePending = rank.sample.getOperations() - rank.sample.getCompletions() <= 1;
    for (WaitGroup group : found.getWaits()) {
      if (isSameWait(group, call) && Objects.equals(group.getTeams(), rank.sample.getTeams())) {
        group.setSeconds(Math.min(group.getSeconds(), seconds));
        group.setNothingElsePending(group.getNothingElsePending() && nothingElsePending);
        group.getRanks().add(rank.rank());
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
                  new ArrayList<>(List.of(rank.rank())),
                  rank.sample.getTeams(),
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

  private static void name(List<Integer> ranks, RankInterval rank) {
    if (ranks.size() < NodeInterval.MOST_NAMED) {
      ranks.add(rank.rank());
    }
  }
}
