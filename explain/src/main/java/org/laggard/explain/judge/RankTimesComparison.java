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
record RankTimesComparison(Hints hints, Draft draft) {
  private static final double SAME = 1.05;
  private static final double SLOWER = 1.25;

  void of(List<Named<RankTimes>> runs) {
    Map<String, List<Named<RankTimes>>> byLabel = new LinkedHashMap<>();
    runs.forEach(
        run -> byLabel.computeIfAbsent(run.value().label(), l -> new ArrayList<>()).add(run));
    for (List<Named<RankTimes>> alike : byLabel.values()) {
      alike.sort(Comparator.comparingDouble(run -> Spread.of(run.value()).slowest()));
      if (alike.stream().map(run -> run.value().inSeconds()).distinct().count() > 1) {
        draft.note("The times were not compared, as only some have a unit; give `--unit`.");
      } else {
        alike.stream().skip(1).forEach(run -> compare(run, alike.get(0)));
      }
    }
  }

  private void compare(Named<RankTimes> slow, Named<RankTimes> fast) {
    RankTimes own = slow.value();
    double longer = Spread.of(own).slowest();
    double shorter = Spread.of(fast.value()).slowest();
    String times = own.format(shorter) + " against " + own.format(longer);
    if (shorter == 0 || longer < SAME * shorter) {
      draft.note("%s and %s, by their slowest ranks: %s.", fast.name(), slow.name(), times);
      return;
    }
    if (hints.bytesPerRank() != null) {
      var each = new RankTimesAnalysis(hints, draft);
      times += ", or " + Units.precise(each.megabytesPerSecond(fast.value())) + " against ";
      times += Units.rate(each.megabytesPerSecond(own)) + RankTimesAnalysis.ifSeconds(own);
    }
    boolean even = Spread.of(own).isUniform() && !Spread.of(fast.value()).isUniform();
    String than = slow.name() + (even ? ", although it is the uneven one" : "");
    draft.note(
        "%s is faster than %s. Each ends with its slowest rank: %s.", fast.name(), than, times);
    draft.noteIf(
        even && own.activity() != RankTimes.Activity.WORK,
        "In a collective write, collective buffering (the hint `romio_cb_write`) gives such uniform times, as all ranks wait for the few that write.");
    boolean sameSize = own.times().size() == fast.value().times().size();
    if (sameSize && own.activity() == RankTimes.Activity.FILE_IO && longer >= SLOWER * shorter) {
      draft.raise(
          FindingKind.SLOW_IO,
          Severity.WARNING,
          "The I/O of %s takes %s times as long as that of %s, to its slowest rank."
              .formatted(slow.name(), Units.number(longer / shorter), fast.name()),
          new Evidence(
              "time of the slowest rank", longer, shorter, own.unit(), "in " + fast.name()),
          IoAdvice.collectiveBuffering(MpiFamily.UNKNOWN));
    }
  }
}
