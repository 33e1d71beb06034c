package org.laggard.explain.judge;

import static java.util.Objects.requireNonNullElse;
import static org.laggard.explain.judge.Draft.ifKnown;
import static org.laggard.schemas.Units.preciseSeconds;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import org.laggard.analysis.detect.imbalance.ImbalanceDetector;
import org.laggard.analysis.model.Pop;
import org.laggard.explain.model.Profile;
import org.laggard.explain.model.Profile.Rank;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.Finding;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Units;

/** Whom the ranks of a profile wait for: the one with least MPI time, if it stands apart. */
record Waiting(Profile profile, Draft draft) {
  /** Of the run. A smaller difference between ranks costs too little to be a finding. */
  private static final double COSTLY_SHARE = 0.1;

  void judge() {
    if (Objects.equals(profile.ranks(), 1)) {
      draft.note("With one rank there is nothing to compare, so no laggard can be named.");
    } else if (profile.perRank().size() > 1) {
      judgeRanks(profile.perRank());
    } else if (profile.mpiPercent() >= 0 || profile.mpiSeconds() >= 0) {
      judgeSummary();
    }
  }

  private boolean isPartial() {
    return profile.ranks() == null || profile.perRank().size() < profile.ranks();
  }

  /** What the ranks' times are times in. */
  private String mpi() {
    return profile.extent().contains(Profile.Extent.ONLY_COLLECTIVES) ? "collectives" : "MPI";
  }

  private void judgeRanks(List<Rank> ranks) {
    boolean shares = ranks.stream().allMatch(rank -> rank.mpiPercent() >= 0);
    List<Rank> sorted =
        ranks.stream()
            .sorted(Comparator.comparingDouble(shares ? Rank::mpiPercent : Rank::mpiSeconds))
            .toList();
    Rank least = sorted.get(0);
    Rank most = sorted.get(sorted.size() - 1);
    draft.noteIf(
        isPartial(),
        "Only %d ranks are listed, and the laggard may be among the others.",
        ranks.size());
    String median = preciseSeconds(median(Rank::mpiSeconds));
    median += shares ? ", " + Units.precisePercent(median(Rank::mpiPercent)) : "";
    String first = (isPartial() ? "Of those, rank " : "Rank ") + least.rank();
    draft.note(
        "%s waits least (%s) and rank %d most (%s); the median is %s.",
        first, inMpi(least), most.rank(), inMpi(most), median);
    long hosts = ranks.stream().map(Rank::host).filter(Objects::nonNull).distinct().count();
    String host = requireNonNullElse(least.host(), "an unnamed one");
    draft.noteIf(hosts > 1, "The ranks ran on %d nodes, rank %d on %s.", hosts, least.rank(), host);
    tellImbalance();
    if (Double.isNaN(profile.wallSeconds())) {
      draft.note("Give `--wall` to judge whether that is an imbalance.");
    } else if (!raiseImbalance(ranks, profile.wallSeconds()) && !isPartial()) {
      draft.noteIf(
          least.outlier(),
          "The profiler marks rank %d as a statistical outlier: a mild imbalance, too small for a finding.",
          least.rank());
      draft.noteIf(
          !least.outlier(),
          "No rank stands apart by enough to hold the run back, so there is no laggard.");
    }
  }

  private boolean raiseImbalance(List<Rank> ranks, double wall) {
    ToDoubleFunction<Rank> outside =
        r -> r.wallSeconds() >= 0 ? r.usefulSeconds() : Math.max(0, wall - r.mpiSeconds());
    double[] useful = ranks.stream().mapToDouble(outside).toArray();
    double longest =
        ranks.stream().mapToDouble(Rank::wallSeconds).filter(s -> s >= 0).max().orElse(wall);
    draft.efficiency = isPartial() || !mpi().equals("MPI") ? null : Pop.of(useful, longest);
    List<Rank> culprits = ImbalanceDetector.culprits(useful).stream().map(ranks::get).toList();
    double busiest = Arrays.stream(useful).max().orElseThrow();
    double usual = Spread.lowerMedian(useful);
    if (culprits.isEmpty() || busiest - usual < COSTLY_SHARE * longest) {
      return false;
    }
    String who = Units.ranks(culprits.stream().map(Rank::rank).toList()) + ", the likely laggard";
    who += isPartial() ? " among those listed" : "";
    String own =
        (culprits.size() > 1 ? "up to " : "") + preciseSeconds(busiest) + " outside " + mpi();
    String summary =
        "The others wait for %s: %s against %s for the typical rank, a gap of %s of the run."
            .formatted(who, own, preciseSeconds(usual), Units.percent((busiest - usual) / longest));
    String name = "time outside " + mpi();
    var evidence =
        new Evidence(name, busiest / longest, usual / longest, "s/s", "for the typical rank");
    raise(Spread.severity(busiest, usual), summary, evidence, culprits);
    return true;
  }

  private void raise(Severity severity, String summary, Evidence evidence, List<Rank> culprits) {
    Finding finding = draft.imbalance(severity, summary, evidence);
    finding.setHosts(
        culprits.stream().map(Rank::host).filter(Objects::nonNull).distinct().toList());
    finding.setRanks(culprits.stream().map(Rank::rank).toList());
  }

  private void judgeSummary() {
    tellImbalance();
    double mpi = profile.mpiSeconds();
    Rank least = mpi >= 0 ? profile.leastWaiting() : null;
    double waiting = least == null ? profile.imbalanceSeconds() : mpi - least.mpiSeconds();
    double share = profile.wallSeconds() > 0 ? waiting / profile.wallSeconds() : 0;
    if (least == null) {
      draft.note(
          (waiting >= 0 ? "" : "Imbalance was not collected: it is unknown, not zero. ")
              + "There is no MPI time by rank, so no rank can be named; `aps-report -t`, a full mpiP report or `laggard run` gives it.");
      if (share >= COSTLY_SHARE) {
        String summary =
            "Ranks spend " + Units.percent(share) + " of the run waiting for each other.";
        var evidence = new Evidence("waiting of the mean rank", waiting, null, "s", null);
        draft.imbalance(Severity.INFO, summary, evidence);
      }
      return;
    }
    draft.note(
        "Rank %d waits least: %s in MPI, against a mean of %s.",
        least.rank(), preciseSeconds(least.mpiSeconds()), preciseSeconds(mpi));
    if (share >= COSTLY_SHARE) {
      String summary =
          "The mean rank spends %s of the run more in MPI than rank %d, the likely laggard."
              .formatted(Units.percent(share), least.rank());
      String whose = "for rank " + least.rank();
      var evidence =
          new Evidence("time in MPI of the mean rank", mpi, least.mpiSeconds(), "s", whose);
      raise(Severity.INFO, summary, evidence, List.of(least));
    }
  }

  private void tellImbalance() {
    double seconds = profile.imbalanceSeconds();
    if (seconds >= 0 && profile.imbalancePercent() >= 0 && profile.mpiSeconds() > 0) {
      draft.note(
          "The profiler puts %s down to imbalance: %s of the run, and %s of the MPI time.",
          preciseSeconds(seconds),
          Units.precisePercent(profile.imbalancePercent()),
          Units.percent(seconds / profile.mpiSeconds()));
    }
  }

  private String inMpi(Rank rank) {
    return preciseSeconds(rank.mpiSeconds())
        + " in "
        + mpi()
        + ifKnown(", {}", rank.mpiPercent(), Units::precisePercent);
  }

  private double median(ToDoubleFunction<Rank> figure) {
    double[] sorted = profile.perRank().stream().mapToDouble(figure).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
