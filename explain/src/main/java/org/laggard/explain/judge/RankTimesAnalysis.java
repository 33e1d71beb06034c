package org.laggard.explain.judge;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.laggard.analysis.detect.imbalance.ImbalanceDetector;
import org.laggard.explain.model.Hints;
import org.laggard.explain.model.RankTimes;
import org.laggard.explain.model.RankTimes.Activity;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.Units;

/**
 * Times by rank. Whatever the ranks do together ends with the slowest.
 *
 * <p>Uneven times are an imbalance where they are times of work. Where the lines do not say what
 * was timed, only a few slow ranks among many alike are a finding: ranks that fall in groups are
 * just as well a healthy collective write.
 */
record RankTimesAnalysis(Hints hints, Draft draft) {
  private static final int MOST_GROUPS_TOLD = 6;

  RankTimes explain(RankTimes read) {
    RankTimes times = complete(read);
    Spread spread = Spread.of(times);
    String slowest = times.format(spread.slowest());
    String ranks = Units.count(ranks(times), "rank");
    draft.ranks(times.elided() ? null : ranks(times), hints);
    draft.noteIf(
        times.elided(),
        "Lines were left out, so all this holds only for the ranks listed, and the slowest may be among the others.");
    draft.noteIf(
        times.times().size() < ranks(times),
        "Only %d of at least %s have a time, and the slowest may be among the others.",
        times.times().size(),
        ranks);
    if (spread.isUniform()) {
      draft.note(
          "All ranks take %s, to within 2%%. Times so alike usually mean that ranks wait for each other, and they hide which was slowest.",
          slowest);
    } else {
      draft.note(
          "Times run from %s (rank %d) to %s (rank %d). What the ranks do together ends with the slowest, so %3$s is the time that counts.",
          times.format(spread.fastest()), spread.fastestRank(), slowest, spread.slowestRank());
      tellGroups(times, spread);
      judge(times, spread);
    }
    if (hints.bytesPerRank() != null
        && spread.slowest() > 0
        && (!times.elided() || hints.ranks() != null)) {
      String rate = Units.rate(megabytesPerSecond(times)) + ifSeconds(times);
      draft.note(
          "%s by each of %s in that time is %s.", Units.bytes(hints.bytesPerRank()), ranks, rate);
    } else if (times.activity() == Activity.FILE_IO || times.activity() == Activity.UNKNOWN) {
      draft.note("If this is a write or a read, give `--bytes-per-rank` for its throughput.");
    }
    draft.noteIf(
        !times.inSeconds(),
        "The times have no unit. Give `--unit s` if they are seconds, as differences of MPI_Wtime are.");
    return times;
  }

  /** Of all ranks together, until the slowest is done; NaN without the bytes per rank. */
  double megabytesPerSecond(RankTimes times) {
    double bytes = requireNonNullElse(hints.bytesPerRank(), Double.NaN) * ranks(times);
    return bytes / 1e6 / Spread.of(times).slowest();
  }

  static String ifSeconds(RankTimes times) {
    return times.inSeconds() ? "" : ", if the times are seconds";
  }

  private int ranks(RankTimes times) {
    int last = times.times().lastKey();
    boolean fromOne = times.times().firstKey() == 1 && last == times.times().size();
    return Math.max(fromOne ? last : last + 1, requireNonNullElse(hints.ranks(), 0));
  }

  private RankTimes complete(RankTimes read) {
    Double unit = read.inSeconds() ? Double.valueOf(1) : hints.unitSeconds();
    SortedMap<Integer, Double> times = new TreeMap<>(read.times());
    times.replaceAll((rank, time) -> unit == null ? time : time * unit);
    boolean moved = hints.bytesPerRank() != null && read.activity() == Activity.UNKNOWN;
    Activity activity = moved ? Activity.FILE_IO : read.activity();
    return new RankTimes(read.label(), activity, unit != null, times, read.elided());
  }

  private void tellGroups(RankTimes times, Spread spread) {
    int count = spread.groups().size();
    if (count > 1 && count <= MOST_GROUPS_TOLD && count < times.times().size()) {
      var groups = new StringJoiner("; ");
      for (var group : spread.groups()) {
        String ranks = Units.ranks(group.stream().map(Map.Entry::getKey).sorted().toList());
        groups.add(ranks + " near " + times.format(group.get(group.size() / 2).getValue()));
      }
      draft.note("The ranks fall in %d groups: %s.", count, groups);
    }
  }

  private void judge(RankTimes times, Spread spread) {
    Activity activity = times.activity();
    if (activity == Activity.WAITING) {
      draft.note(
          "If these are times in MPI, the ranks with most are victims, and rank %d, which waits least, is the likely laggard.",
          spread.fastestRank());
    } else if (activity == Activity.FILE_IO) {
      draft.note(
          "Uneven times are no fault in a collective write or read, as long as the slowest is fast enough.");
    } else if (activity == Activity.WORK || spread.hasStragglers()) {
      raiseImbalance(times, spread.slowest());
    }
    draft.noteIf(
        activity == Activity.UNKNOWN,
        "The lines do not say whether this is work or waiting; `laggard run` tells them apart.");
  }

  private void raiseImbalance(RankTimes times, double slowest) {
    double[] values = times.times().values().stream().mapToDouble(Double::doubleValue).toArray();
    List<Integer> ranks = List.copyOf(times.times().keySet());
    List<Integer> culprits = ImbalanceDetector.culprits(values).stream().map(ranks::get).toList();
    if (!culprits.isEmpty()) {
      double median = Spread.lowerMedian(values);
      String took = (culprits.size() > 1 ? "up to " : "") + times.format(slowest);
      String among = times.elided() || ranks.size() < ranks(times) ? " of those listed" : "";
      String summary =
          "The slowest%s, %s, took %s against %s for the typical rank."
              .formatted(among, Units.ranks(culprits), took, times.format(median));
      var evidence =
          new Evidence(times.label(), slowest, median, times.unit(), "for the typical rank");
      draft.imbalance(Spread.severity(slowest, median), summary, evidence).setRanks(culprits);
    }
  }
}
