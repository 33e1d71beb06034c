package org.laggard.analysis.run;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.model.Freshness;
import org.laggard.schemas.Gap;
import org.laggard.schemas.GapReason;
import org.laggard.schemas.LauncherProcess;
import org.laggard.schemas.RunState;
import org.laggard.schemas.state.NodeDigest;

/** Counts a run's ranks and nodes, and from that tells where the run is in its life. */
final class Census {
  /** Long enough for an agent to be restarted. */
  private static final Duration LOST_AFTER = Duration.ofMinutes(2);

  private final long quietMillis;
  private final List<String> silentHosts = new ArrayList<>();
  private @Nullable Integer worldSize;
  private @Nullable LauncherProcess launcher;
  private boolean launcherGone;
  private int intervalMillis;
  private int liveNodes;
  private int workingNodes;
  private int processes;
  private int ranks;
  private int ranksPastInit;
  private int failedRanks;
  private long ranksWithoutFile;

  Census(List<NodeDigest> nodes, long heardMillis, long nowMillis) {
    quietMillis = nowMillis - heardMillis;
    for (NodeDigest node : nodes) {
      countRanks(node);
      intervalMillis = Math.max(intervalMillis, node.getIntervalMillis());
      if (!node.getLast()) {
        liveNodes++;
        if (!Freshness.isFresh(nowMillis - node.getSampledMillis(), node.getIntervalMillis())) {
          silentHosts.add(node.getHost());
        }
      }
      LauncherProcess here = node.getLaunch().getPart().getLauncher();
      if (here != null) {
        launcher = here;
        launcherGone = node.getLast() || here.getEndedNanos() != null;
      }
    }
  }

  private void countRanks(NodeDigest node) {
    if (node.getWorldSize() != null) {
      worldSize = node.getWorldSize();
    }
    workingNodes += isWorking(node) ? 1 : 0;
    processes += node.getLaunch().getProcesses();
    ranks += node.getTotal().getRanks();
    ranksPastInit += node.getLaunch().getLeftInit();
    failedRanks += node.getPhases().getFailed();
    for (Gap gap : node.getGaps()) {
      GapReason reason = gap.getReason();
      if (reason == GapReason.NO_FILE || reason == GapReason.UNREADABLE_FILE) {
        ranksWithoutFile += gap.getCount();
      }
    }
  }

  /** False for a host that only ran the launcher. */
  static boolean isWorking(NodeDigest node) {
    return node.getLaunch().getProcesses() > 0;
  }

  RunState state() {
    if (hasEnded()) {
      Integer status = exitStatus();
      boolean killedLaunching = launcher != null && status == null && processes == 0;
      boolean failed = status != null ? status != 0 : failedRanks > 0 || killedLaunching;
      return failed ? RunState.FAILED : RunState.FINISHED;
    }
    if (quietMillis > LOST_AFTER.toMillis() + 3L * intervalMillis) {
      return RunState.LOST;
    }
    boolean runningWithoutMpi = ranks == 0 && worldSize != null && processes >= worldSize;
    return ranksPastInit > 0 || runningWithoutMpi ? RunState.RUNNING : RunState.LAUNCHING;
  }

  private boolean hasEnded() {
    return launcherGone || (liveNodes == 0 && isSettled());
  }

  /** Whether the run has ended and no record of it is still to come. */
  boolean isComplete() {
    if (!hasEnded() || liveNodes > 0) {
      return false;
    }
    boolean allRanksSeen = worldSize != null && ranks >= worldSize;
    // Ranks that left MPI_Init had peers. Short of that, the missing ones may never have started.
    return allRanksSeen || (isSettled() && (ranksPastInit == 0 || unheardRanks() == 0));
  }

  /** Every agent has had its turn to send since the latest record. */
  private boolean isSettled() {
    return !Freshness.isFresh(quietMillis, intervalMillis);
  }

  /** Ranks of a running or ended job that no agent has told of. */
  long unheardRanks() {
    return worldSize == null || ranksPastInit == 0
        ? 0
        : Math.max(0, worldSize - ranks - ranksWithoutFile);
  }

  @Nullable Integer exitStatus() {
    return launcher == null ? null : launcher.getExitStatus();
  }

  @Nullable Integer worldSize() {
    return worldSize;
  }

  /** The size of the job, which for a program without MPI is its count of processes. */
  @Nullable Integer size() {
    if (worldSize != null) {
      return worldSize;
    }
    return processes > 0 ? Integer.valueOf(processes) : null;
  }

  int recordedRanks() {
    return ranks;
  }

  int workingNodes() {
    return workingNodes;
  }

  int intervalMillis() {
    return intervalMillis;
  }

  List<String> silentHosts() {
    return silentHosts;
  }
}
