package org.laggard.analysis.detect;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.laggard.analysis.run.Suspicion;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Units;
import org.laggard.schemas.state.ContentionCause;
import org.laggard.schemas.state.Crowding;
import org.laggard.schemas.state.CrowdingEpisode;
import org.laggard.schemas.state.NodeDigest;
import org.laggard.schemas.state.RunWatchMemory;
import org.laggard.schemas.state.Tally;

/**
 * Ranks wait for a core, by the kernel's own count. It is no finding while they are only spinning
 * for a rank that has its core, for a slow link or file, or in a job that stands still.
 */
final class Contention {
  private static final double SETS_THE_PACE = 0.7;

  private final Moment moment;
  private final Map<String, CrowdingEpisode> byHost;

  Contention(Moment moment, RunWatchMemory memory) {
    this.moment = moment;
    this.byHost = memory.getCrowding();
  }

  /**
   * {@code longWaits} says that slow transfers or files, and not the scheduler, keep ranks in MPI.
   */
  void vote(boolean longWaits) {
    double undelayedBusy =
        moment.nodes.stream()
            .mapToDouble(n -> n.getSignals().getTopUndelayedBusy())
            .max()
            .orElse(0);
    boolean progressing = moment.isProgressing();
    for (NodeDigest node : moment.nodes) {
      Crowding crowding = node.getSignals().getCrowding();
      CrowdingEpisode episode = byHost.get(node.getHost());
      if (crowding != null
          && holdsTheJobBack(
              crowding, undelayedBusy, progressing && !(longWaits && isUnbound(crowding)))) {
        hit(node.getHost(), crowding);
      } else if (episode != null && node.getSignals().getRunning() > 0) {
        Votes.cast(episode.getTally(), false, moment.seconds);
      }
    }
    byHost.values().removeIf(episode -> Votes.isSpent(episode.getTally()));
  }

  boolean isBrewing() {
    return byHost.values().stream().anyMatch(episode -> Votes.isBrewing(episode.getTally()));
  }

  Optional<Suspicion> confirm(double lastingSeconds) {
    for (CrowdingEpisode episode : byHost.values()) {
      if (!episode.getTally().getOpen() && Votes.hasLasted(episode.getTally(), lastingSeconds)) {
        Votes.open(episode.getTally(), moment.seconds);
      }
    }
    List<Map.Entry<String, CrowdingEpisode>> open =
        byHost.entrySet().stream()
            .filter(host -> host.getValue().getTally().getOpen())
            .sorted(Map.Entry.comparingByKey())
            .toList();
    var culprits = new Culprits();
    open.forEach(host -> culprits.add(host.getKey(), host.getValue().getLatest().getRanks()));
    return open.stream()
        .map(Map.Entry::getValue)
        .max(Comparator.comparing(episode -> episode.getTally().getCoreHoursLost()))
        .map(worst -> describe(worst, culprits));
  }

  private static boolean holdsTheJobBack(
      Crowding delayed, double undelayedBusy, boolean progressing) {
    boolean waitingForAnother =
        undelayedBusy >= SETS_THE_PACE && undelayedBusy >= 1.15 * delayed.getBusy();
    return !waitingForAnother && (progressing || delayed.getBusy() >= 0.5);
  }

  private static boolean isUnbound(Crowding crowding) {
    return crowding.getCause() == ContentionCause.OVERSUBSCRIBED
        || crowding.getCause() == ContentionCause.NEIGHBOUR;
  }

  private void hit(String host, Crowding crowding) {
    CrowdingEpisode episode =
        byHost.computeIfAbsent(host, key -> new CrowdingEpisode(Votes.newTally(), crowding, 0.0));
    Tally tally = episode.getTally();
    Votes.cast(tally, true, moment.seconds);
    Votes.charge(tally, moment.coreHours(crowding.getDelayed() * moment.seconds));
    double weight = Math.max(0.2, moment.seconds / tally.getTotalSeconds());
    episode.setDelayed(Votes.blend(episode.getDelayed(), crowding.getDelayed(), weight));
    episode.setLatest(crowding);
  }

  private Suspicion describe(CrowdingEpisode worst, Culprits culprits) {
    Crowding latest = worst.getLatest();
    Cause cause = cause(latest);
    return culprits
        .blame(
            FindingKind.CPU_CONTENTION,
            Severity.WARNING,
            "%s for a core %s of the time: %s."
                .formatted(
                    culprits.with("waits", "wait"),
                    Units.percent(worst.getDelayed()),
                    cause.words()),
            List.of(new Evidence("time waiting for a core", worst.getDelayed(), 0.0, "s/s")),
            cause.advice(),
            worst.getTally().getCoreHoursLost())
        .againstHosts(
            latest.getCause() == ContentionCause.NEIGHBOUR
                || latest.getCause() == ContentionCause.QUOTA);
  }

  private record Cause(String words, String advice) {}

  private Cause cause(Crowding crowding) {
    String cpus = "CPU " + crowding.getAllowedCpus();
    return switch (crowding.getCause()) {
      case SHARED_CORE ->
          new Cause("several are bound to " + cpus, Advice.sharedCore(moment.family()));
      case CONFINED_THREADS ->
          new Cause(
              "more threads run than cores are allowed", Advice.confinedThreads(moment.family()));
      case OVERSUBSCRIBED ->
          new Cause(
              "the node runs more ranks and threads than it has cores",
              Advice.oversubscribed(moment.family()));
      case QUOTA -> new Cause("a CPU quota holds the job back", Advice.quota());
      case NEIGHBOUR, UNKNOWN ->
          new Cause("something outside the job takes it", Advice.neighbour());
    };
  }
}
