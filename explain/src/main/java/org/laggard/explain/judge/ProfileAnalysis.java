package org.laggard.explain.judge;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.detect.polling.PollingDetector;
import org.laggard.explain.model.Hints;
import org.laggard.explain.model.Profile;
import org.laggard.explain.model.SizeTable;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Units;

/** A profile: how much of the run was MPI, in which calls, and whom the ranks waited for. */
final class ProfileAnalysis {
  private static final double NEGLIGIBLE_PERCENT = 5;
  private static final double BOUND_PERCENT = 30;
  private static final double COSTLY_SHARE = 0.15;
  private static final Pattern POLL = Pattern.compile("MPI_(?:Test(?:any|all|some)?|Im?probe)");

  private ProfileAnalysis() {}

  static Profile explain(Profile read, Hints hints, Draft draft) {
    Profile profile = complete(read, hints, draft);
    tellShare(profile, draft);
    tellCalls(profile, draft);
    Waiting.judge(profile, draft);
    List<SizeTable> sizes =
        read.sizes().stream()
            .map(table -> SizeTotals.explain(table, profile.ranks(), profile.wallSeconds(), draft))
            .toList();
    if (profile.mpiPercent() == null && sizes.size() == 1) {
      SizeTotals.tellMpiShare(sizes.get(0), draft);
    }
    return profile.withSizes(sizes);
  }

  /** Fills in the totals that the file leaves out and its ranks, or the user, give. */
  private static Profile complete(Profile read, Hints hints, Draft draft) {
    List<Profile.Rank> perRank = read.perRank();
    boolean gapless =
        !perRank.isEmpty() && perRank.get(perRank.size() - 1).rank() == perRank.size() - 1;
    Integer inFile = read.ranks();
    if (inFile == null && gapless && (hints.ranks() == null || hints.ranks() < perRank.size())) {
      inFile = perRank.size();
    }
    Integer ranks = draft.ranks(inFile, hints);
    Double wall = mean(perRank.stream().map(Profile.Rank::wallSeconds));
    if (wall == null || read.wallSeconds() != null) {
      wall = read.wallSeconds() != null ? read.wallSeconds() : hints.wallSeconds();
    }
    Double mpi =
        read.mpiSeconds() != null
            ? read.mpiSeconds()
            : mean(perRank.stream().map(Profile.Rank::mpiSeconds));
    Double percent = read.mpiPercent();
    if (percent == null && mpi != null && wall != null && wall > 0) {
      percent = 100 * mpi / wall;
    }
    draft.mpiPercent(percent);
    return new Profile(
        ranks,
        wall,
        mpi,
        percent,
        read.imbalance(),
        read.leastWaiting(),
        perRank,
        read.calls(),
        read.sizes());
  }

  private static @Nullable Double mean(Stream<@Nullable Double> values) {
    OptionalDouble mean =
        values.filter(Objects::nonNull).mapToDouble(Double::doubleValue).average();
    return mean.isPresent() ? mean.getAsDouble() : null;
  }

  private static void tellShare(Profile profile, Draft draft) {
    Double percent = profile.mpiPercent();
    if (percent == null) {
      if (profile.mpiSeconds() != null) {
        draft.note(
            "The mean rank spends %s in MPI. Give `--wall` for its share of the run.",
            Units.preciseSeconds(profile.mpiSeconds()));
      }
      return;
    }
    String times =
        profile.mpiSeconds() == null || profile.wallSeconds() == null
            ? ""
            : " (%s of %s for the mean rank)"
                .formatted(
                    Units.preciseSeconds(profile.mpiSeconds()),
                    Units.preciseSeconds(profile.wallSeconds()));
    String verdict =
        percent < NEGLIGIBLE_PERCENT
            ? ", which is negligible"
            : percent >= BOUND_PERCENT ? ", so it is MPI-bound" : "";
    draft.note(
        "The run spends %s of its time in MPI%s%s.", Units.precisePercent(percent), times, verdict);
    if (profile.wallSeconds() != null && profile.wallSeconds() < 1) {
      draft.note("It lasted under a second, which may say little of a longer run.");
    }
  }

  private static void tellCalls(Profile profile, Draft draft) {
    if (profile.calls().isEmpty()) {
      return;
    }
    List<String> top = profile.calls().stream().limit(2).map(ProfileAnalysis::describe).toList();
    draft.note("Most MPI time is in " + String.join(", then ", top) + ".");
    double pollingSeconds =
        profile.calls().stream()
            .filter(call -> POLL.matcher(call.call()).matches())
            .mapToDouble(call -> requireNonNullElse(call.secondsPerRank(), 0.0))
            .sum();
    Double wall = profile.wallSeconds();
    if (wall != null && wall > 0 && pollingSeconds / wall >= COSTLY_SHARE) {
      draft.raise(
          FindingKind.POLLING,
          Severity.INFO,
          "Tests and probes take %s of the run, without the gaps between them."
              .formatted(Units.percent(pollingSeconds / wall)),
          new Evidence("time in tests and probes", pollingSeconds / wall, null, "s/s", null),
          PollingDetector.ADVICE);
    }
  }

  private static String describe(Profile.Call call) {
    List<String> figures = new ArrayList<>();
    if (call.percentOfMpi() != null) {
      figures.add(Units.precisePercent(call.percentOfMpi()) + " of it");
    }
    if (call.secondsPerRank() != null) {
      figures.add(Units.preciseSeconds(call.secondsPerRank()) + " per rank");
    }
    return call.call()
        + (call.site() == null ? "" : " at site " + call.site())
        + (figures.isEmpty() ? "" : " (" + String.join(", ", figures) + ")");
  }
}
