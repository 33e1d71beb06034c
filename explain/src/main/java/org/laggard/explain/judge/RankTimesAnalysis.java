package org.laggard.explain.judge;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.laggard.analysis.detect.imbalance.ImbalanceDetector;
import org.laggard.explain.model.Hints;
import org.laggard.explain.model.RankTimes;
import org.laggard.explain.model.RankTimes.Activity;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Units;

/**
 * Times by rank. Whatever the ranks do together ends with the slowest.
 *
 * <p>Uneven times are an imbalance where they are times of work. Where the lines do not say what
 * was timed, only a few slow ranks among many alike are a finding: ranks that fall in groups are
 * just as well a healthy collective write.
 */
final class RankTimesAnalysis {
  private static final int MOST_GROUPS_TOLD = 6;

  private RankTimesAnalysis() {}

  static RankTimes explain(RankTimes read, Hints hints, Draft draft) {
    RankTimes times = complete(read, hints);
    Spread spread = Spread.of(times);
    countRanks(times, hints, draft);
    if (spread.isUniform()) {
      draft.note(
          "All ranks take %s, to within 2%%. Times so alike usually mean that ranks wait for each other, and they hide which was slowest.",
          times.format(spread.slowest()));
    } else {
      draft.note(
          "Times run from %s (rank %d) to %s (rank %d). What the ranks do together ends with the slowest, so %s is the time that counts.",
          times.format(spread.fastest()),
          spread.fastestRank(),
          times.format(spread.slowest()),
          spread.slowestRank(),
          times.format(spread.slowest()));
      tellGroups(times, spread, draft);
      judge(times, spread, draft);
    }
    if (hints.bytesPerRank() != null && spread.slowest() > 0) {
      draft.note(
          "%s by each of %s in that time is %s%s.",
          Units.bytes(hints.bytesPerRank()),
          Units.count(ranks(times, hints), "rank"),
          Units.rate(megabytesPerSecond(times, hints)),
          ifSeconds(times));
    } else if (times.activity() == Activity.FILE_IO || times.activity() == Activity.UNKNOWN) {
      draft.note("If this is a write or a read, give `--bytes-per-rank` for its throughput.");
    }
    if (!times.inSeconds()) {
      draft.note(
          "The times have no unit. Give `--unit s` if they are seconds, as differences of MPI_Wtime are.");
    }
    return times;
  }

  /** Of all ranks together, until the slowest is done; NaN without the bytes per rank. */
  static double megabytesPerSecond(RankTimes times, Hints hints) {
    return requireNonNullElse(hints.bytesPerRank(), Double.NaN)
        * ranks(times, hints)
        / 1e6
        / Spread.of(times).slowest();
  }

  static String ifSeconds(RankTimes times) {
    return times.inSeconds() ? "" : ", if the times are seconds";
  }

  private static int ranks(RankTimes times, Hints hints) {
    int listed =
        times.times().lastKey()
            + (times.times().firstKey() == 1 && times.times().lastKey() == times.times().size()
                ? 0
                : 1);
    return Math.max(listed, requireNonNullElse(hints.ranks(), 0));
  }

  private static RankTimes complete(RankTimes read, Hints hints) {
    Double unit = read.inSeconds() ? Double.valueOf(1) : hints.unitSeconds();
    SortedMap<Integer, Double> times = new TreeMap<>(read.times());
    times.replaceAll((rank, time) -> unit == null ? time : time * unit);
    boolean moved = hints.bytesPerRank() != null && read.activity() == Activity.UNKNOWN;
    return new RankTimes(
        read.label(), moved ? Activity.FILE_IO : read.activity(), unit != null, times);
  }

  private static void countRanks(RankTimes times, Hints hints, Draft draft) {
    int ranks = ranks(times, hints);
    draft.ranks(ranks, hints);
    if (times.times().size() < ranks) {
      draft.note(
          "Only %d of at least %s have a time, and the slowest may be among the others.",
          times.times().size(), Units.count(ranks, "rank"));
    }
  }

  private static void tellGroups(RankTimes times, Spread spread, Draft draft) {
    int count = spread.groups().size();
    if (count < 2 || count > MOST_GROUPS_TOLD || count == times.times().size()) {
      return;
    }
    String groups =
        spread.groups().stream()
            .map(
                group ->
                    "%s near %s"
                        .formatted(
                            Units.ranks(group.stream().map(Map.Entry::getKey).sorted().toList()),
                            times.format(group.get(group.size() / 2).getValue())))
            .collect(joining("; "));
    draft.note("The ranks fall in %d groups: %s.", count, groups);
  }

  private static void judge(RankTimes times, Spread spread, Draft draft) {
    Activity activity = times.activity();
    if (activity == Activity.WAITING) {
      draft.note(
          "If these are times in MPI, the ranks with most are victims, and rank %d, which waits least, is the likely laggard.",
          spread.fastestRank());
    } else if (activity == Activity.FILE_IO) {
      draft.note(
          "Uneven times are no fault in a collective write or read, as long as the slowest is fast enough.");
    } else if (activity == Activity.WORK || spread.hasStragglers()) {
      raiseImbalance(times, spread, draft);
    }
    if (activity == Activity.UNKNOWN) {
      draft.note(
          "The lines do not say whether this is work or waiting; `laggard run` tells them apart.");
    }
  }

  private static void raiseImbalance(RankTimes times, Spread spread, Draft draft) {
    double[] values = times.times().values().stream().mapToDouble(Double::doubleValue).toArray();
    List<Integer> ranks = List.copyOf(times.times().keySet());
    List<Integer> culprits = ImbalanceDetector.culprits(values).stream().map(ranks::get).toList();
    if (culprits.isEmpty()) {
      return;
    }
    double median = Spread.lowerMedian(values);
    draft.raise(
        FindingKind.IMBALANCE,
        Spread.severity(spread.slowest(), median),
        List.of(),
        culprits,
        "The slowest, %s, took %s%s against %s for the typical rank."
            .formatted(
                Units.ranks(culprits),
                culprits.size() > 1 ? "up to " : "",
                times.format(spread.slowest()),
                times.format(median)),
        new Evidence(
            times.label(),
            spread.slowest(),
            median,
            times.inSeconds() ? "s" : "",
            "for the typical rank"),
        ImbalanceDetector.ADVICE);
  }
}
