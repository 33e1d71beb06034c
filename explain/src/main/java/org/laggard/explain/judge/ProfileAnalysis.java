package org.laggard.explain.judge;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.laggard.explain.judge.Draft.ifKnown;
import static org.laggard.schemas.Units.preciseSeconds;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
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

  /** A time that is longer than the run by more than rounding cannot be true. */
  static final double LONGER_THAN_THE_RUN = 1.05;

  private static final Pattern POLL = Pattern.compile("MPI_(?:Test(?:any|all|some)?|Im?probe)");

  private ProfileAnalysis() {}

  /** Fills in the totals that the file leaves out and all its ranks, or the user, give. */
  static Profile explain(Profile read, Hints hints, Draft draft) {
    List<Profile.Rank> perRank = read.perRank();
    boolean gapless =
        !perRank.isEmpty()
            && perRank.get(perRank.size() - 1).rank() == perRank.size() - 1
            && !read.extent().contains(Profile.Extent.ROWS_LEFT_OUT);
    boolean counted =
        read.ranks() == null && gapless && requireNonNullElse(hints.ranks(), 0) < perRank.size();
    Integer ranks = draft.ranks(counted ? (Integer) perRank.size() : read.ranks(), hints);
    boolean whole =
        ranks != null
            && ranks <= perRank.size()
            && !read.extent().contains(Profile.Extent.ONLY_COLLECTIVES);
    double given = requireNonNullElse(hints.wallSeconds(), Double.NaN);
    double wall = firstKnown(read.wallSeconds(), mean(perRank, Profile.Rank::wallSeconds), given);
    double mpi =
        firstKnown(read.mpiSeconds(), whole ? mean(perRank, Profile.Rank::mpiSeconds) : Double.NaN);
    List<Profile.Call> calls = read.calls();
    if (mpi > LONGER_THAN_THE_RUN * wall) {
      draft.note("Its time in MPI is longer than the run, so the run's length was not used.");
      wall = Double.NaN;
    } else if (calls.stream().mapToDouble(Profile.Call::secondsPerRank).sum()
        > LONGER_THAN_THE_RUN * wall) {
      draft.note(
          "The calls would take each rank longer than the run, so ranks must be missing, and no time per rank is given.");
      calls =
          calls.stream()
              .map(c -> new Profile.Call(c.call(), c.site(), Double.NaN, c.percentOfMpi()))
              .toList();
    }
    double percent = firstKnown(read.mpiPercent(), 100 * mpi / wall);
    draft.mpiPercent = percent >= 0 ? percent : null;
    tellShare(mpi, wall, percent, draft);
    tellCalls(calls, wall, draft);
    List<SizeTable> sizes = new ArrayList<>();
    var profile =
        new Profile(
            ranks,
            wall,
            mpi,
            percent,
            read.imbalanceSeconds(),
            read.imbalancePercent(),
            read.leastWaiting(),
            perRank,
            read.extent(),
            calls,
            sizes);
    new Waiting(profile, draft).judge();
    read.sizes().forEach(table -> sizes.add(SizeTotals.explain(table, profile, draft)));
    if (draft.mpiPercent == null && sizes.size() == 1) {
      SizeTotals.tellMpiShare(sizes.get(0), draft);
    }
    return profile;
  }

  private static double firstKnown(double... figures) {
    return DoubleStream.of(figures).filter(Double::isFinite).findFirst().orElse(Double.NaN);
  }

  private static double mean(List<Profile.Rank> ranks, ToDoubleFunction<Profile.Rank> figure) {
    return ranks.stream().mapToDouble(figure).filter(Double::isFinite).average().orElse(Double.NaN);
  }

  private static void tellShare(double mpi, double wall, double percent, Draft draft) {
    if (percent >= 0) {
      String times =
          mpi >= 0 && wall >= 0
              ? " (" + preciseSeconds(mpi) + " of " + preciseSeconds(wall) + " for the mean rank)"
              : "";
      String verdict =
          percent < NEGLIGIBLE_PERCENT
              ? ", which is negligible"
              : percent >= BOUND_PERCENT ? ", so it is MPI-bound" : "";
      draft.note(
          "The run spends %s of its time in MPI%s%s.",
          Units.precisePercent(percent), times, verdict);
      draft.noteIf(wall < 1, "It lasted under a second, which may say little of a longer run.");
    } else if (mpi >= 0) {
      draft.note(
          "The mean rank spends %s in MPI. Give `--wall` for its share of the run.",
          preciseSeconds(mpi));
    }
  }

  private static void tellCalls(List<Profile.Call> calls, double wall, Draft draft) {
    String top = calls.stream().limit(2).map(ProfileAnalysis::describe).collect(joining(", then "));
    draft.noteIf(!calls.isEmpty(), "Most MPI time is in %s.", top);
    var polls = calls.stream().filter(call -> POLL.matcher(call.call()).matches());
    double share = polls.mapToDouble(Profile.Call::secondsPerRank).sum() / wall;
    if (wall > 0 && share >= COSTLY_SHARE) {
      String summary =
          "Tests and probes take "
              + Units.percent(share)
              + " of the run, without the gaps between them.";
      var evidence = new Evidence("time in tests and probes", share, null, "s/s", null);
      draft.raise(FindingKind.POLLING, Severity.INFO, summary, evidence, PollingDetector.ADVICE);
    }
  }

  private static String describe(Profile.Call call) {
    String figures =
        ifKnown(", {} of it", call.percentOfMpi(), Units::precisePercent)
            + ifKnown(", {} per rank", call.secondsPerRank(), Units::preciseSeconds);
    return call.call()
        + (call.site() == null ? "" : " at site " + call.site())
        + figures.replaceFirst(", (.*)", " ($1)");
  }
}
