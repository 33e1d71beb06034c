package org.laggard.explain.judge;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.laggard.analysis.detect.io.IoAdvice;
import org.laggard.explain.model.Hints;
import org.laggard.explain.model.RankTimes;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.MpiFamily;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Units;

/** Compares runs by their slowest ranks, as each ends with its own. */
final class RankTimesComparison {
  private static final double SAME = 1.05;
  private static final double SLOWER = 1.25;

  private RankTimesComparison() {}

  static void of(List<Named<RankTimes>> runs, Hints hints, Draft draft) {
    Map<String, List<Named<RankTimes>>> byLabel = new LinkedHashMap<>();
    runs.forEach(
        run -> byLabel.computeIfAbsent(run.value().label(), label -> new ArrayList<>()).add(run));
    for (List<Named<RankTimes>> alike : byLabel.values()) {
      if (alike.stream().map(run -> run.value().inSeconds()).distinct().count() > 1) {
        draft.note("The times were not compared, as only some have a unit; give `--unit`.");
        continue;
      }
      alike.sort(Comparator.comparingDouble(run -> Spread.of(run.value()).slowest()));
      alike.stream().skip(1).forEach(run -> compare(run, alike.get(0), hints, draft));
    }
  }

  private static void compare(
      Named<RankTimes> slow, Named<RankTimes> fast, Hints hints, Draft draft) {
    Spread slower = Spread.of(slow.value());
    Spread faster = Spread.of(fast.value());
    String times =
        fast.value().format(faster.slowest()) + " against " + slow.value().format(slower.slowest());
    if (faster.slowest() == 0 || slower.slowest() < SAME * faster.slowest()) {
      draft.note("%s and %s, by their slowest ranks: %s.", fast.name(), slow.name(), times);
      return;
    }
    String rates =
        hints.bytesPerRank() == null
            ? ""
            : ", or %s against %s%s"
                .formatted(
                    Units.precise(RankTimesAnalysis.megabytesPerSecond(fast.value(), hints)),
                    Units.rate(RankTimesAnalysis.megabytesPerSecond(slow.value(), hints)),
                    RankTimesAnalysis.ifSeconds(fast.value()));
    boolean evenButSlower = slower.isUniform() && !faster.isUniform();
    draft.note(
        "%s is faster than %s%s. Each ends with its slowest rank: %s%s.",
        fast.name(),
        slow.name(),
        evenButSlower ? ", although it is the uneven one" : "",
        times,
        rates);
    if (evenButSlower && slow.value().activity() != RankTimes.Activity.WORK) {
      draft.note(
          "In a collective write, collective buffering (the hint `romio_cb_write`) gives such uniform times, as all ranks wait for the few that write.");
    }
    boolean sameSize = slow.value().times().size() == fast.value().times().size();
    if (sameSize
        && slow.value().activity() == RankTimes.Activity.FILE_IO
        && slower.slowest() >= SLOWER * faster.slowest()) {
      draft.raise(
          FindingKind.SLOW_IO,
          Severity.WARNING,
          "The I/O of %s takes %s times as long as that of %s, to its slowest rank."
              .formatted(
                  slow.name(), Units.number(slower.slowest() / faster.slowest()), fast.name()),
          new Evidence(
              "time of the slowest rank",
              slower.slowest(),
              faster.slowest(),
              slow.value().inSeconds() ? "s" : "",
              "in " + fast.name()),
          IoAdvice.collectiveBuffering(MpiFamily.UNKNOWN));
    }
  }
}
