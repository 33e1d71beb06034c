package org.laggard.analysis.run;

import static java.util.stream.Collectors.toMap;

import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.detect.Runner;
import org.laggard.analysis.detect.Upgrade;
import org.laggard.analysis.launch.TimedLaunch;
import org.laggard.analysis.model.Names;
import org.laggard.analysis.model.RunView;
import org.laggard.analysis.model.Settings;
import org.laggard.analysis.model.Switches;
import org.laggard.schemas.Baseline;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.RunIdentity;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.RunState;
import org.laggard.schemas.RunStates;
import org.laggard.schemas.Software;
import org.laggard.schemas.state.BookEntry;
import org.laggard.schemas.state.NodeDigest;
import org.laggard.schemas.state.RunMemory;
import org.laggard.schemas.state.RunWatchMemory;
import org.laggard.schemas.state.RunnerMemory;
import org.laggard.schemas.state.StallAccount;

/**
 * The second stage, by run: keeps each node's latest digest, and whenever all have sent a new one
 * puts them before the detectors and writes the report. All times are the broker's.
 */
public final class RunAnalysis implements Serializable {
  private static final long serialVersionUID = 1L;

  /** A complete run still takes records for this long, such as a launch host's. */
  private static final Duration RETIRE_AFTER = Duration.ofMinutes(1);

  /** What comes later than this is added by the ledger: see {@link Recount}. */
  private static final Duration EXPIRE_AFTER = Duration.ofHours(24);

  private final Settings settings;

  public RunAnalysis(Settings settings) {
    this.settings = settings;
  }

  public static RunMemory newMemory() {
    return RunMemory.newBuilder().build();
  }

  public void accept(RunMemory memory, NodeDigest digest) {
    NodeDigest known = memory.getNodes().get(digest.getHost());
    if (isRepeatAfterRetiring(memory, digest)
        || (known != null && !Recount.supersedes(digest, known))) {
      return;
    }
    if (memory.getNodes().isEmpty()) {
      memory.setFirstHeardMillis(digest.getAppendMillis());
      memory.setRetired(false);
    }
    memory.setHandedOverMillis(
        Math.min(memory.getHandedOverMillis(), digest.getAppendMillis() - 1));
    Looks.heard(memory, known, digest);
    memory.getNodes().put(digest.getHost(), digest);
    memory.setHeardMillis(Math.max(memory.getHeardMillis(), digest.getAppendMillis()));
    memory.setIntervalMillis(digest.getIntervalMillis());
    memory.setChanged(true);
  }

  private static boolean isRepeatAfterRetiring(RunMemory memory, NodeDigest digest) {
    return memory.getRetired()
        && digest.getLaunch().getProcesses()
            <= memory.getRetiredHosts().getOrDefault(digest.getHost(), -1);
  }

  /**
   * The digests of a run that is over, each once, for the ledger to keep. Ask after each {@link
   * #tick}, and publish them ahead of its snapshot.
   */
  public static List<NodeDigest> handOver(RunMemory memory) {
    if (RunStates.isLive(memory.getState())) {
      return List.of();
    }
    long sinceMillis = memory.getHandedOverMillis();
    memory.setHandedOverMillis(memory.getHeardMillis());
    return memory.getNodes().values().stream()
        .filter(node -> node.getAppendMillis() > sinceMillis)
        .map(Recount::forKeeping)
        .toList();
  }

  /**
   * When to call {@link #tick} next. Ask again after each {@link #accept}, which can bring it
   * forward.
   */
  public static long nextTickMillis(RunMemory memory, long nowMillis) {
    boolean waiting = memory.getComplete() || memory.getState() == RunState.LOST;
    boolean abandoned = nowMillis - memory.getHeardMillis() > 5 * RETIRE_AFTER.toMillis();
    if (!memory.getChanged() && (waiting || abandoned)) {
      boolean retiring = memory.getComplete() && !memory.getRetired();
      long dueMillis =
          memory.getHeardMillis() + (retiring ? RETIRE_AFTER : EXPIRE_AFTER).toMillis();
      return Math.max(nowMillis + 1, dueMillis);
    }
    return Math.max(nowMillis + 1, Looks.dueMillis(memory));
  }

  public static boolean expired(RunMemory memory, long nowMillis) {
    return nowMillis >= memory.getHeardMillis() + EXPIRE_AFTER.toMillis();
  }

  /** Returns null when there is nothing new to say. */
  public @Nullable RunSnapshot tick(
      RunMemory memory,
      long nowMillis,
      Function<String, @Nullable Baseline> baselines,
      Switches switches) {
    if (memory.getNodes().isEmpty()) {
      return null;
    }
    List<NodeDigest> nodes = new ArrayList<>(memory.getNodes().values());
    nodes.sort(Comparator.comparing(NodeDigest::getHost));
    var census =
        new Census(nodes, memory.getFirstHeardMillis(), memory.getHeardMillis(), nowMillis);
    Looks.taken(memory, nowMillis);
    boolean news = noteProgress(memory, census);
    if (!news && !RunStates.isLive(census.state())) {
      retireIfDue(memory, nowMillis);
      return null;
    }
    RunView view = view(memory, nodes, census, nowMillis, baselines, switches);
    TimedLaunch launch = TimedLaunch.of(view);
    if (!judge(memory, view, launch) && !news) {
      return null;
    }
    // Time in the version keeps it rising when a replay ticks less often than the first pass.
    memory.setVersion(Math.max(memory.getVersion() + 1, nowMillis));
    return new RunSnapshot(
        memory.getVersion(),
        Reports.of(view, census, launch.timeline(), findings(memory), memory.getStalls()),
        memory.getComplete() && view.state() == RunState.FINISHED
            ? Detectors.RUNNER.lessons(memory.getRunner(), view, launch)
            : List.of(),
        hostsIfDue(memory, view),
        memory.getFindings().stream()
            .filter(BookEntry::getAgainstHosts)
            .map(entry -> entry.getFinding().getId())
            .toList(),
        memory.getFirstHeardMillis(),
        switchesOfSlowTransfers(memory, view));
  }

  /** Whether a record has come, or the passing of time has changed the run's standing. */
  private static boolean noteProgress(RunMemory memory, Census census) {
    boolean news =
        memory.getChanged()
            || memory.getState() != census.state()
            || memory.getComplete() != census.isComplete()
            || memory.getSilentNodes() != census.silentHosts().size();
    memory.setChanged(false);
    memory.setState(census.state());
    memory.setComplete(census.isComplete());
    memory.setSilentNodes(census.silentHosts().size());
    return news;
  }

  private RunView view(
      RunMemory memory,
      List<NodeDigest> nodes,
      Census census,
      long nowMillis,
      Function<String, @Nullable Baseline> baselines,
      Switches switches) {
    RunIdentity identity = Descriptions.identity(nodes);
    Software software = Descriptions.software(nodes);
    return new RunView(
        identity,
        software,
        census.worldSize(),
        census.state(),
        nowMillis,
        census.intervalMillis(),
        nodes,
        findings(memory),
        settings.forJob(identity.getPartition(), Names.application(software)),
        baselines,
        switches);
  }

  private static List<String> switchesOfSlowTransfers(RunMemory memory, RunView view) {
    return findings(memory).stream()
        .filter(
            finding ->
                finding.getKind() == FindingKind.SLOW_TRANSFER && finding.getResolvedAt() == null)
        .findFirst()
        .map(
            finding ->
                finding.getHosts().isEmpty()
                    ? view.nodes().stream()
                        .filter(Census::isWorking)
                        .map(NodeDigest::getHost)
                        .toList()
                    : finding.getHosts())
        .map(view.switches()::leavesOf)
        .orElse(List.of());
  }

  /** Brings the findings up to date, and says whether they changed. */
  private static boolean judge(RunMemory memory, RunView view, TimedLaunch launch) {
    RunWatchMemory released = memory.getWatch();
    if (released != null) {
      memory.setRunner(Upgrade.of(released));
      memory.setWatch(null);
    }
    Runner.Outcome outcome = Detectors.RUNNER.assess(memory.getRunner(), view, launch);
    outcome.suspicions().replaceAll(suspicion -> Escalation.of(suspicion, view));
    // Copied, as the list that Avro restores from a checkpoint cannot compare timestamps.
    List<BookEntry> before = List.copyOf(memory.getFindings());
    memory.setFindings(
        new FindingBook(
                view.identity().getRunId(),
                view.nowMillis(),
                !RunStates.isLive(view.state()),
                view.nodes())
            .reconcile(before, outcome));
    return !before.equals(memory.getFindings());
  }

  private static List<Finding> findings(RunMemory memory) {
    return memory.getFindings().stream().map(BookEntry::getFinding).toList();
  }

  private static List<String> hostsIfDue(RunMemory memory, RunView view) {
    List<String> hosts =
        view.nodes().stream().filter(Census::isWorking).map(NodeDigest::getHost).toList();
    boolean due = !RunStates.isLive(view.state()) || hosts.size() != memory.getHostsPublished();
    memory.setHostsPublished(hosts.size());
    return due ? hosts : List.of();
  }

  private static void retireIfDue(RunMemory memory, long nowMillis) {
    if (memory.getComplete() && nowMillis >= memory.getHeardMillis() + RETIRE_AFTER.toMillis()) {
      memory.setRetired(true);
      memory.setRetiredHosts(
          memory.getNodes().values().stream()
              .collect(toMap(NodeDigest::getHost, node -> node.getLaunch().getProcesses())));
      memory.setNodes(new HashMap<>());
      memory.setStalls(StallAccount.newBuilder().build());
      memory.setFindings(List.of());
      memory.setRunner(RunnerMemory.newBuilder().build());
      memory.setWatch(null);
    }
  }
}
