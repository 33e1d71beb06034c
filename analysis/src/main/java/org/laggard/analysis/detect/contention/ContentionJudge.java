package org.laggard.analysis.detect.contention;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.laggard.analysis.detect.Advice;
import org.laggard.analysis.detect.Culprits;
import org.laggard.analysis.detect.Judge;
import org.laggard.analysis.detect.Moment;
import org.laggard.analysis.detect.Votes;
import org.laggard.analysis.model.Suspicion;
import org.laggard.analysis.peers.Member;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Neighbour;
import org.laggard.schemas.Remedies;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Units;
import org.laggard.schemas.state.ContentionCause;
import org.laggard.schemas.state.Crowding;
import org.laggard.schemas.state.NodeDigest;

/** Votes on each host whose ranks wait for a core. */
final class ContentionJudge extends Judge {

  /** Ranks that are less busy than this mostly spin in MPI. */
  private static final double COMPUTING = 0.5;

  private final Map<String, CrowdingEpisode> byHost;

  ContentionJudge(Moment moment, Votes votes, ContentionMemory memory) {
    super(moment, votes);
    byHost = memory.getCrowding();
  }

  @Override
  protected void vote() {
    byHost.keySet().removeIf(host -> votes.count(host) == 0);
    double undelayedBusy =
        moment.nodes.stream()
            .mapToDouble(node -> node.getSignals().getTopUndelayedBusy())
            .max()
            .orElse(0);
    boolean progressing = moment.isProgressing();
    for (NodeDigest node : moment.nodes) {
      Crowding crowding = node.getSignals().getCrowding();
      if (crowding != null && holdsTheJobBack(crowding, undelayedBusy, progressing)) {
        hit(node.getHost(), crowding);
      } else if (node.getSignals().getRunning() > 0) {
        votes.miss(node.getHost());
      }
    }
  }

  @Override
  protected Optional<Suspicion> describe(List<String> hosts) {
    var culprits = new Culprits();
    hosts.forEach(host -> culprits.add(host, episode(host).getLatest().getRanks()));
    return hosts.stream()
        .max(Comparator.comparing(votes::coreHoursLost))
        .map(worst -> blame(worst, culprits, votes.coreHoursLost(worst)));
  }

  private CrowdingEpisode episode(String host) {
    return Objects.requireNonNull(byHost.get(host));
  }

  private static boolean holdsTheJobBack(
      Crowding delayed, double undelayedBusy, boolean progressing) {
    boolean waitingForAnother =
        undelayedBusy >= COMPUTING && !Member.isAmongTheBusiest(delayed.getBusy(), undelayedBusy);
    return !waitingForAnother && (progressing || delayed.getBusy() >= COMPUTING);
  }

  private static boolean isUnbound(Crowding crowding) {
    return crowding.getCause() == ContentionCause.OVERSUBSCRIBED
        || crowding.getCause() == ContentionCause.NEIGHBOUR
        || crowding.getCause() == ContentionCause.HYPERVISOR;
  }

  private void hit(String host, Crowding crowding) {
    CrowdingEpisode episode =
        byHost.computeIfAbsent(host, key -> new CrowdingEpisode(crowding, 0.0));
    votes.hit(host, moment.seconds, moment.coreHours(crowding.getDelayed() * moment.seconds));
    double weight = votes.weight(host, moment.seconds, 0.2);
    episode.setDelayed(Votes.blend(episode.getDelayed(), crowding.getDelayed(), weight));
    episode.setLatest(crowding);
  }

  private Suspicion blame(String host, Culprits culprits, double coreHoursLost) {
    CrowdingEpisode worst = episode(host);
    Crowding latest = worst.getLatest();
    Cause cause = cause(latest, host);
    return culprits
        .blame(
            FindingKind.CPU_CONTENTION,
            Severity.WARNING,
            "%s for a core %s of the time: %s."
                .formatted(
                    culprits.with("waits", "wait"),
                    Units.percent(worst.getDelayed()),
                    cause.words()),
            List.of(new Evidence("time waiting for a core", worst.getDelayed(), null, "s/s", null)),
            cause.advice(),
            coreHoursLost)
        .conclusive(!isUnbound(latest) || latest.getBusy() >= COMPUTING)
        .againstHosts(
            latest.getCause() == ContentionCause.NEIGHBOUR
                || latest.getCause() == ContentionCause.QUOTA
                || latest.getCause() == ContentionCause.HYPERVISOR);
  }

  private record Cause(String words, String advice) {}

  private Cause cause(Crowding crowding, String host) {
    String cpus = "CPU " + crowding.getAllowedCpus();
    return switch (crowding.getCause()) {
      case SHARED_CORE ->
          new Cause("several are bound to " + cpus, ContentionAdvice.sharedCore(moment.family()));
      case CONFINED_THREADS ->
          new Cause(
              "more threads run than cores are allowed",
              Advice.byApplication(
                  moment.view.software(),
                  Remedies.Topic.TOO_MANY_THREADS,
                  ContentionAdvice.confinedThreads(moment.family())));
      case OVERSUBSCRIBED ->
          new Cause(
              "the node runs more ranks and threads than it has cores",
              Advice.byApplication(
                  moment.view.software(),
                  Remedies.Topic.TOO_MANY_THREADS,
                  ContentionAdvice.oversubscribed(moment.family())));
      case QUOTA -> new Cause("a CPU quota holds the job back", ContentionAdvice.quota());
      case HYPERVISOR ->
          new Cause("the hypervisor gives it to other machines", ContentionAdvice.hypervisor());
      case NEIGHBOUR, UNKNOWN ->
          moment.nodes.stream()
              .filter(node -> node.getHost().equals(host))
              .flatMap(node -> node.getNeighbours().stream())
              .findFirst()
              .map(
                  other ->
                      new Cause(name(other) + " is using it", ContentionAdvice.neighbour(other)))
              .orElse(
                  new Cause(
                      "something outside the job is using it", ContentionAdvice.unseenNeighbour()));
    };
  }

  /** Whoever may read the job reads this, so it names nothing of another user's. */
  private static String name(Neighbour neighbour) {
    if (neighbour.getStranger()) {
      return neighbour.getJob() == null ? "another user's process" : "another user's job";
    }
    String process = "%s (process %s)".formatted(neighbour.getCommand(), neighbour.getPid());
    return neighbour.getJob() == null
        ? process
        : "job " + neighbour.getJob() + ", with " + process + ",";
  }
}
