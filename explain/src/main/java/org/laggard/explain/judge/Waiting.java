package org.laggard.explain.judge;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.DoubleStream;
import org.laggard.analysis.detect.imbalance.ImbalanceDetector;
import org.laggard.analysis.model.Pop;
import org.laggard.explain.model.Profile;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Units;

/** Whom the ranks of a profile wait for: the one with least MPI time, if it stands apart. */
final class Waiting {
  /** Of the run. A smaller difference between ranks costs too little to be a finding. */
  private static final double COSTLY_SHARE = 0.1;

  private Waiting() {}

  static void judge(Profile profile, Draft draft) {
    if (Objects.equals(profile.ranks(), 1)) {
      draft.note("With one rank there is nothing to compare, so no laggard can be named.");
    } else if (profile.perRank().size() > 1) {
      judgeRanks(profile, draft);
    } else if (profile.mpiPercent() != null || profile.mpiSeconds() != null) {
      judgeSummary(profile, draft);
    }
  }

  private static void judgeRanks(Profile profile, Draft draft) {
    List<Profile.Rank> ranks = profile.perRank();
    boolean shares = ranks.stream().allMatch(rank -> rank.mpiPercent() != null);
    List<Profile.Rank> sorted =
        ranks.stream()
            .sorted(
                Comparator.comparingDouble(
                    rank -> shares ? requireNonNull(rank.mpiPercent()) : rank.mpiSeconds()))
            .toList();
    Profile.Rank least = sorted.get(0);
    Profile.Rank most = sorted.get(sorted.size() - 1);
    String medianShare =
        shares
            ? ", "
                + Units.precisePercent(
                    median(ranks.stream().mapToDouble(r -> requireNonNull(r.mpiPercent()))))
            : "";
    draft.note(
        "Rank %d waits least (%s) and rank %d most (%s); the median is %s%s.",
        least.rank(),
        inMpi(least),
        most.rank(),
        inMpi(most),
        Units.preciseSeconds(median(ranks.stream().mapToDouble(Profile.Rank::mpiSeconds))),
        medianShare);
    long hosts = ranks.stream().map(Profile.Rank::host).filter(Objects::nonNull).distinct().count();
    if (hosts > 1) {
      draft.note(
          "The ranks ran on %s, rank %d on %s.",
          Units.count(hosts, "node"),
          least.rank(),
          requireNonNullElse(least.host(), "an unnamed one"));
    }
    tellImbalance(profile, draft);
    boolean partial = profile.ranks() == null || ranks.size() < profile.ranks();
    if (partial) {
      draft.note(
          "Only %s are listed, and the laggard may be among the others.",
          Units.count(ranks.size(), "rank"));
    }
    if (profile.wallSeconds() == null) {
      draft.note("Give `--wall` to judge whether that is an imbalance.");
    } else if (!raiseImbalance(ranks, profile.wallSeconds(), draft) && !partial) {
      draft.note(
          least.outlier()
              ? "The profiler marks rank %d as a statistical outlier: a mild imbalance, too small for a finding."
                  .formatted(least.rank())
              : "No rank stands apart by enough to hold the run back, so there is no laggard.");
    }
  }

  private static boolean raiseImbalance(List<Profile.Rank> ranks, double wallSeconds, Draft draft) {
    double[] useful =
        ranks.stream()
            .mapToDouble(
                rank ->
                    requireNonNullElse(
                        rank.usefulSeconds(), Math.max(0, wallSeconds - rank.mpiSeconds())))
            .toArray();
    double longest =
        ranks.stream()
            .mapToDouble(r -> requireNonNullElse(r.wallSeconds(), wallSeconds))
            .max()
            .orElseThrow();
    draft.efficiency(Pop.of(useful, longest));
    List<Profile.Rank> culprits =
        ImbalanceDetector.culprits(useful).stream().map(ranks::get).toList();
    double busiest = Arrays.stream(useful).max().orElseThrow();
    double usual = Spread.lowerMedian(useful);
    if (culprits.isEmpty() || busiest - usual < COSTLY_SHARE * longest) {
      return false;
    }
    List<Integer> numbers = culprits.stream().map(Profile.Rank::rank).toList();
    draft.raise(
        FindingKind.IMBALANCE,
        Spread.severity(busiest, usual),
        culprits.stream().map(Profile.Rank::host).filter(Objects::nonNull).distinct().toList(),
        numbers,
        "The others wait for %s, the likely laggard: %s%s outside MPI against %s for the typical rank, a gap of %s of the run."
            .formatted(
                Units.ranks(numbers),
                numbers.size() > 1 ? "up to " : "",
                Units.preciseSeconds(busiest),
                Units.preciseSeconds(usual),
                Units.percent((busiest - usual) / longest)),
        new Evidence(
            "time outside MPI", busiest / longest, usual / longest, "s/s", "for the typical rank"),
        ImbalanceDetector.ADVICE);
    return true;
  }

  private static void judgeSummary(Profile profile, Draft draft) {
    tellImbalance(profile, draft);
    Profile.Rank least = profile.leastWaiting();
    Double wall = profile.wallSeconds();
    Double imbalance =
        profile.imbalance() == null ? null : Double.valueOf(profile.imbalance().seconds());
    if (least != null && profile.mpiSeconds() != null) {
      draft.note(
          "Rank %d waits least: %s in MPI, against a mean of %s.",
          least.rank(),
          Units.preciseSeconds(least.mpiSeconds()),
          Units.preciseSeconds(profile.mpiSeconds()));
      imbalance = profile.mpiSeconds() - least.mpiSeconds();
    } else {
      draft.note(
          (imbalance == null ? "Imbalance was not collected: it is unknown, not zero. " : "")
              + "There is no MPI time by rank, so no rank can be named; `aps-report -t`, a full mpiP report or `laggard run` gives it.");
    }
    if (imbalance == null || wall == null || wall <= 0 || imbalance / wall < COSTLY_SHARE) {
      return;
    }
    draft.raise(
        FindingKind.IMBALANCE,
        Severity.INFO,
        least == null || least.host() == null ? List.of() : List.of(least.host()),
        least == null ? List.of() : List.of(least.rank()),
        least == null
            ? "Ranks spend %s of the run waiting for each other."
                .formatted(Units.percent(imbalance / wall))
            : "The mean rank spends %s of the run more in MPI than rank %d, the likely laggard."
                .formatted(Units.percent(imbalance / wall), least.rank()),
        least == null || profile.mpiSeconds() == null
            ? new Evidence("waiting of the mean rank", imbalance, null, "s", null)
            : new Evidence(
                "time in MPI of the mean rank",
                profile.mpiSeconds(),
                least.mpiSeconds(),
                "s",
                "for rank " + least.rank()),
        ImbalanceDetector.ADVICE);
  }

  private static void tellImbalance(Profile profile, Draft draft) {
    Profile.Imbalance imbalance = profile.imbalance();
    Double mpi = profile.mpiSeconds();
    if (imbalance != null && mpi != null && mpi > 0) {
      draft.note(
          "The profiler puts %s down to imbalance: %s of the run, and %s of the MPI time.",
          Units.preciseSeconds(imbalance.seconds()),
          Units.precisePercent(imbalance.percentOfRun()),
          Units.percent(imbalance.seconds() / mpi));
    }
  }

  private static String inMpi(Profile.Rank rank) {
    return Units.preciseSeconds(rank.mpiSeconds())
        + " in MPI"
        + (rank.mpiPercent() == null ? "" : ", " + Units.precisePercent(rank.mpiPercent()));
  }

  private static double median(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
