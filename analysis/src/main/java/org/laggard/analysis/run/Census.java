package org.laggard.analysis.run;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.launch.Awaited;
import org.laggard.analysis.model.Freshness;
import org.laggard.schemas.Gap;
import org.laggard.schemas.GapReason;
import org.laggard.schemas.LauncherProcess;
import org.laggard.schemas.Note;
import org.laggard.schemas.RunState;
import org.laggard.schemas.Units;
import org.laggard.schemas.state.NodeDigest;

/** Counts a run's ranks and nodes, and from that tells where the run is in its life. */
final class Census {
  /** Long enough for an agent to be restarted. */
  private static final Duration LOST_AFTER = Duration.ofMinutes(2);

  private final List<NodeDigest> nodes;
  private final long knownMillis;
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
  private int unseenTasks;
  private long ranksWithoutFile;
  private @Nullable Awaited awaited;

  Census(List<NodeDigest> nodes, long firstHeardMillis, long heardMillis, long nowMillis) {
    this.nodes = nodes;
    knownMillis = nowMillis - firstHeardMillis;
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
    if (node.getTotal().getRanks() == 0) {
      unseenTasks += node.getLaunch().getPart().getUnseenTasks();
    }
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
    boolean runningUnseen = ranks == 0 && unseenTasks > 0 && !isWaitingForAHop();
    return ranksPastInit > 0 || runningWithoutMpi || runningUnseen
        ? RunState.RUNNING
        : RunState.LAUNCHING;
  }

  private boolean isWaitingForAHop() {
    return nodes.stream()
        .flatMap(node -> node.getLaunch().getPart().getHops().stream())
        .anyMatch(hop -> hop.getArrivedNanos() == null);
  }

  private boolean hasEnded() {
    return launcherGone || (liveNodes == 0 && isSettled());
  }

  /** Whether the run has ended and no record of it is still to come. */
  boolean isComplete() {
    if (!hasEnded() || liveNodes > 0 || awaited().launchHost()) {
      return false;
    }
    return hasAllRanks() || (isSettled() && unheardRanks() == 0 && !awaitsComputeNodes());
  }

  /** Once ranks have left MPI_Init their count tells. Short of that, only the launch does. */
  private boolean awaitsComputeNodes() {
    return ranksPastInit == 0 && awaited().anyComputeNode();
  }

  private Awaited awaited() {
    if (awaited == null) {
      awaited = Awaited.of(nodes);
    }
    return awaited;
  }

  /** What the report lacks that no count of ranks shows. */
  List<Note> notes() {
    List<String> texts = new ArrayList<>();
    if (unseenTasks > 0 || ranWithoutATrace()) {
      texts.add(
          "The probe cannot see this job's program, so its calls and core-hours went unrecorded."
              + " It is statically linked or set-user-id, or runs without LD_PRELOAD.");
    }
    if (hasEnded() && !isComplete()) {
      if (awaitsComputeNodes()) {
        texts.add(
            awaited().hosts().isEmpty()
                ? "Nothing has been heard from some or all of the job's compute nodes. Their agents"
                    + " are cut off or down, or nothing ran there that the probe can see."
                : "Nothing has been heard from %s. What the agents there still hold is added when it comes."
                    .formatted(Units.list(awaited().hosts())));
      }
      if (awaited().launchHost()) {
        texts.add(
            "Nothing has been heard from the launch host, which knows the exit status and the time"
                + " of the launch.");
      }
    }
    return texts.stream().map(text -> new Note(GapReason.UNHEARD_RANKS, text)).toList();
  }

  /**
   * Every agent has had its turn to send since the latest record. With all ranks heard of, only a
   * launch host can be missing, which has had its turns since the first.
   */
  private boolean isSettled() {
    return !Freshness.isFresh(hasAllRanks() ? knownMillis : quietMillis, intervalMillis);
  }

  private boolean hasAllRanks() {
    return worldSize != null && ranks >= worldSize;
  }

  /** Ranks of a running or ended job that no agent has told of. */
  long unheardRanks() {
    return worldSize == null || ranksPastInit == 0
        ? 0
        : Math.max(0, worldSize - ranks - ranksWithoutFile);
  }

  private boolean ranWithoutATrace() {
    return processes == 0 && Objects.equals(exitStatus(), 0) && worldSize == null && isComplete();
  }

  /** Whether some ranks are known to have gone unrecorded, so that totals stay too low. */
  boolean lacksFiles() {
    return ranksWithoutFile > 0;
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
