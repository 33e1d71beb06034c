package org.laggard.analysis.detect;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.laggard.analysis.config.Threshold;
import org.laggard.analysis.run.RunView;
import org.laggard.analysis.run.Suspicion;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Lesson;
import org.laggard.schemas.RunState;
import org.laggard.schemas.state.NodeDigest;
import org.laggard.schemas.state.RunWatchMemory;

/** The detectors' second stage, by run: puts the nodes' signals before each detector in turn. */
public final class RunWatch {
  static final Set<FindingKind> KINDS =
      EnumSet.of(
          FindingKind.STALL,
          FindingKind.CPU_CONTENTION,
          FindingKind.STRAGGLER,
          FindingKind.SLOW_IO,
          FindingKind.SLOW_TRANSFER,
          FindingKind.IMBALANCE,
          FindingKind.POLLING);

  /** While one of these lasts, some ranks are busier than others and the rest wait or poll. */
  private static final Set<FindingKind> SLOWDOWNS =
      EnumSet.of(FindingKind.STRAGGLER, FindingKind.SLOW_IO, FindingKind.SLOW_TRANSFER);

  /** A short job is judged at its end by what was seen for this part of it. */
  private static final double MOST_OF_THE_RUN = 0.5;

  private RunWatch() {}

  /** The confirmed suspicions that hold now. */
  public static List<Suspicion> assess(RunWatchMemory memory, RunView view) {
    boolean ending = view.state() != RunState.LAUNCHING && view.state() != RunState.RUNNING;
    if (ending && memory.getConcluded()) {
      return List.of();
    }
    memory.setConcluded(ending && view.state() != RunState.LOST);
    double intervalSeconds = view.intervalMillis() / 1000.0;
    double sinceSeconds = (view.nowMillis() - memory.getAssessedMillis()) / 1000.0;
    double longestSeconds = memory.getAssessedMillis() == 0 ? intervalSeconds : 2 * intervalSeconds;
    var moment = new Moment(view, Math.min(sinceSeconds, longestSeconds), ending);
    if (moment.nodes.isEmpty() || (sinceSeconds < intervalSeconds / 2 && !ending)) {
      // No news is not good news.
      return open(view).stream().map(RunWatch::unchanged).toList();
    }
    memory.setAssessedMillis(view.nowMillis());
    List<Suspicion> suspicions = detect(memory, moment, ending);
    List<Suspicion> kept = Arbiter.decide(suspicions);
    // An effect starts afresh, or it would surface for a moment as its cause resolves.
    suspicions.stream()
        .filter(suspicion -> kept.stream().noneMatch(other -> other.kind() == suspicion.kind()))
        .forEach(suspicion -> forget(memory, suspicion.kind()));
    if (kept.stream().anyMatch(suspicion -> SLOWDOWNS.contains(suspicion.kind()))) {
      forget(memory, FindingKind.IMBALANCE);
      forget(memory, FindingKind.POLLING);
    }
    return kept;
  }

  /** What later runs of this application are compared with. */
  public static List<Lesson> lessons(RunWatchMemory memory, RunView view) {
    Map<String, Double> measures = new TreeMap<>(SlowTransfers.measures(memory));
    measures.putAll(SlowIo.measures(memory));
    if (view.findings().stream().noneMatch(finding -> KINDS.contains(finding.getKind()))) {
      measures.putAll(Polling.measures(view));
    }
    return measures.entrySet().stream()
        .map(measure -> new Lesson(view.applicationKey(), measure.getKey(), measure.getValue()))
        .toList();
  }

  private static List<Suspicion> detect(RunWatchMemory memory, Moment moment, boolean ending) {
    var peers = new Peers(moment.nodes);
    var contention = new Contention(moment, memory);
    var stragglers = new Stragglers(moment, peers, memory);
    var files = new SlowIo(moment, memory);
    var transfers = new SlowTransfers(moment, memory);
    var imbalance = new Imbalance(moment, peers, memory);
    var polling = new Polling(moment, memory);
    boolean mayLearn = open(moment.view).stream().allMatch(RunWatch::isTheApplicationsHabit);
    contention.vote(files.isBrewing() || transfers.areBeyondTimeSlices());
    stragglers.vote();
    imbalance.vote();
    polling.vote();
    boolean computingMore = peers.growth > moment.threshold(Threshold.STRAGGLER_RATIO);
    files.vote(mayLearn, stragglers.isBrewing() || computingMore);
    if (moment.running > 0) {
      transfers.vote(mayLearn);
    }

    double lasting = moment.threshold(Threshold.LASTING);
    // An effect waits while a possible cause is gathering votes.
    boolean causeBrewing = stragglers.isBrewing() || files.isBrewing() || transfers.isBrewing();
    double forEffects = causeBrewing ? 2 * lasting + 2 * moment.seconds : lasting;
    double forHabits =
        ending ? Math.min(forEffects, MOST_OF_THE_RUN * wallSeconds(moment)) : forEffects;
    double forTransfers = contention.isBrewing() || files.isBrewing() ? 1.3 * lasting : lasting;
    var found = new ArrayList<Suspicion>();
    stall(memory, moment).ifPresent(found::add);
    contention.confirm(lasting).ifPresent(found::add);
    stragglers.confirm(lasting).ifPresent(found::add);
    files.confirm(lasting, ending).ifPresent(found::add);
    transfers.confirm(forTransfers).ifPresent(found::add);
    imbalance.confirm(forHabits).ifPresent(found::add);
    polling.confirm(forHabits).ifPresent(found::add);
    return found;
  }

  /**
   * A stall keeps its verdict while a silent node hides whether it has ended, and while the job is
   * being killed, when the culprit may be the first to go.
   */
  private static Optional<Suspicion> stall(RunWatchMemory memory, Moment moment) {
    Optional<Suspicion> now = new Stalls(moment, memory).assess();
    boolean ranksGone =
        moment.view.nodes().stream()
            .anyMatch(node -> node.getPhases().getFailed() + node.getPhases().getExited() > 0);
    boolean unclear = (ranksGone || !moment.seesEveryRank()) && !moment.isProgressing();
    return open(moment.view).stream()
        .filter(finding -> unclear && finding.getKind() == FindingKind.STALL)
        .filter(finding -> now.filter(stall -> stall.ranks().equals(finding.getRanks())).isEmpty())
        .findFirst()
        .map(RunWatch::unchanged)
        .or(() -> now);
  }

  private static void forget(RunWatchMemory memory, FindingKind kind) {
    switch (kind) {
      case CPU_CONTENTION -> memory.getCrowding().clear();
      case STRAGGLER -> memory.getStragglers().clear();
      case IMBALANCE -> memory.getImbalances().clear();
      case POLLING -> memory.setPolling(Votes.newTally());
      case SLOW_TRANSFER ->
          memory.getTransfers().values().forEach(watch -> watch.setTally(Votes.newTally()));
      case SLOW_IO -> memory.getFiles().values().forEach(SlowIo::close);
      default -> {}
    }
  }

  /** These last as long as the job, which must still learn what its transfers usually take. */
  private static boolean isTheApplicationsHabit(Finding finding) {
    return finding.getKind() == FindingKind.IMBALANCE || finding.getKind() == FindingKind.POLLING;
  }

  private static double wallSeconds(Moment moment) {
    return moment.nodes.stream().mapToDouble(NodeDigest::getWallSeconds).max().orElse(0);
  }

  private static List<Finding> open(RunView view) {
    return view.findings().stream()
        .filter(finding -> finding.getResolvedAt() == null && KINDS.contains(finding.getKind()))
        .toList();
  }

  private static Suspicion unchanged(Finding finding) {
    return new Suspicion(
        finding.getKind(),
        finding.getSeverity(),
        finding.getHosts(),
        finding.getRanks(),
        finding.getSummary(),
        finding.getEvidence(),
        finding.getAdvice(),
        finding.getCoreHoursLost());
  }
}
