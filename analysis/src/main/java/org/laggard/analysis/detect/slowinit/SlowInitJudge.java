package org.laggard.analysis.detect.slowinit;

import static java.util.Comparator.comparing;
import static org.laggard.analysis.launch.Seconds.either;
import static org.laggard.analysis.launch.Seconds.median;
import static org.laggard.analysis.launch.Seconds.most;
import static org.laggard.schemas.Units.list;
import static org.laggard.schemas.Units.seconds;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.laggard.analysis.detect.Moment;
import org.laggard.analysis.detect.StartUpJudge;
import org.laggard.analysis.detect.Votes;
import org.laggard.analysis.launch.Host;
import org.laggard.analysis.launch.LaunchAdvice;
import org.laggard.analysis.launch.Seconds;
import org.laggard.analysis.launch.StartupLimits.Limit;
import org.laggard.analysis.model.Suspicion;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.HostLaunch;
import org.laggard.schemas.InitEntry;
import org.laggard.schemas.Lesson;
import org.laggard.schemas.Severity;

/** Words a {@code slow_init}: by its late ranks if it has any, else as a whole. */
final class SlowInitJudge extends StartUpJudge {
  private record LateRank(int rank, String host, double seconds, boolean awaited) {}

  SlowInitJudge(Moment moment, Votes votes) {
    super(moment, votes);
  }

  @Override
  protected Optional<Suspicion> slow() {
    return ofLateRanks().or(this::ofWhole);
  }

  @Override
  protected double over() {
    return either(launch.lastInitLeft(), launch.ended());
  }

  @Override
  protected boolean disproves() {
    return !Double.isNaN(launch.lastInitLeft()) && slow().isEmpty();
  }

  @Override
  protected List<Lesson> lessons() {
    return slow().isEmpty() ? limits.initLesson() : List.of();
  }

  private Optional<Suspicion> ofLateRanks() {
    double usual = Math.max(0, median(launch.hosts, this::secondsToEnter));
    if (Double.isNaN(usual)) {
      return Optional.empty();
    }
    List<LateRank> late = lateRanks(usual);
    if (late.isEmpty()) {
      return Optional.empty();
    }
    LateRank worst = late.get(0);
    List<Integer> ranks = late.stream().map(LateRank::rank).toList();
    List<String> hosts = late.stream().map(LateRank::host).distinct().toList();
    String who =
        "%s %s on %s".formatted(ranks.size() == 1 ? "Rank" : "Ranks", list(ranks), list(hosts));
    String behind = (ranks.size() == 1 ? "" : "up to ") + seconds(worst.seconds() - usual);
    return Optional.of(
        new Suspicion(
                FindingKind.SLOW_INIT,
                Severity.WARNING,
                hosts,
                ranks,
                worst.awaited()
                    ? "%s had not reached MPI_Init %s after the others, who wait there."
                        .formatted(who, behind)
                    : "%s reached MPI_Init %s after the others, who waited there."
                        .formatted(who, behind),
                List.of(
                    evidence(
                        "process start to MPI_Init" + (worst.awaited() ? ", so far" : ""),
                        worst.seconds(),
                        usual,
                        "for the typical rank")),
                LaunchAdvice.lateRank(worst.rank(), worst.host()),
                launch.coreHours(worst.seconds() - usual))
            .againstHosts(areWholeHosts(ranks, hosts, usual)));
  }

  /** The first rank, or another program, may have more to do before MPI_Init on any host. */
  private boolean areWholeHosts(List<Integer> ranks, List<String> hosts, double usualSeconds) {
    Set<String> late = Set.copyOf(hosts);
    return !ranks.contains(0)
        && launch.run.software().getExecutables().size() <= 1
        && launch.hosts.stream()
            .filter(host -> late.contains(host.name))
            .allMatch(
                host ->
                    limits.isLate(
                        host.at(host.launch.getFirstInitEnteredNanos())
                            - launch.processStarted(host),
                        usualSeconds));
  }

  private double secondsToEnter(Host host) {
    return host.at(host.launch.getMedianInitEnteredNanos()) - launch.processStarted(host);
  }

  private List<LateRank> lateRanks(double usualSeconds) {
    // Once a rank is out, a task that never came in was not waited for.
    boolean waiting = launch.sum(HostLaunch::getLeftInit) == 0;
    List<LateRank> late = new ArrayList<>();
    for (Host host : launch.hosts) {
      double started = Seconds.later(host.lastProcess(), launch.firstProgram());
      for (InitEntry entry : host.launch.getLastIntoInit()) {
        boolean awaited = entry.getEnteredNanos() == null;
        double seconds = either(host.at(entry.getEnteredNanos()), host.now()) - started;
        if ((waiting || !awaited) && limits.isLate(seconds, usualSeconds)) {
          late.add(new LateRank(entry.getRank(), host.name, seconds, awaited));
        }
      }
    }
    late.sort(comparing((LateRank rank) -> -rank.seconds()).thenComparing(LateRank::rank));
    return late;
  }

  /** A start that is slow for all ranks alike. */
  private Optional<Suspicion> ofWhole() {
    // A host without an agent shows no processes, but they did not start before it was reached.
    double started = Seconds.later(launch.lastProcessStarted(), most(launch.hosts, Host::arrived));
    double taken =
        either(launch.lastInitLeft(), most(launch.hosts, SlowInitJudge::stillInInit)) - started;
    Limit limit = limits.forInit();
    boolean lateHostMayReport = launch.mayAwaitRecords() && !moment.ending;
    if (!launch.allStarted() || lateHostMayReport || !(taken > limit.seconds())) {
      return Optional.empty();
    }
    double entered = median(launch.hosts, host -> host.at(host.launch.getMedianInitEnteredNanos()));
    boolean before = entered - started > taken / 2;
    return Optional.of(
        new Suspicion(
            FindingKind.SLOW_INIT,
            Severity.WARNING,
            List.of(),
            List.of(),
            "The ranks %s %s to get through MPI_Init, most of it %s."
                .formatted(
                    Double.isNaN(launch.initSeconds()) ? "have so far taken" : "took",
                    seconds(taken),
                    before ? "before they called it" : "inside the call"),
            List.of(evidence("process start to the end of MPI_Init", taken, limit)),
            before
                ? LaunchAdvice.SLOW_BEFORE_INIT
                : LaunchAdvice.slowInit(launch.run.software().getFamily()),
            launch.coreHours(taken - either(limit.usualSeconds(), 0))));
  }

  private static double stillInInit(Host host) {
    return host.launch.getEnteredInit() > host.launch.getLeftInit() ? host.now() : Double.NaN;
  }
}
