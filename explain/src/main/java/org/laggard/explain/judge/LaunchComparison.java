package org.laggard.explain.judge;

import static org.laggard.explain.judge.LaunchLogAnalysis.limitSeconds;
import static org.laggard.explain.judge.LaunchLogAnalysis.parents;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.laggard.explain.model.LaunchLog;
import org.laggard.schemas.Units;

/** Compares timed launches with the quickest, and says what is new in the tree of a slow one. */
record LaunchComparison(Draft draft) {
  void of(List<Named<LaunchLog>> logs) {
    var timed = new ArrayList<>(logs);
    timed.removeIf(log -> Double.isNaN(log.value().realSeconds()) || log.value().hosts().isEmpty());
    timed.sort(Comparator.comparingDouble(log -> log.value().realSeconds()));
    for (int i = 1; i < timed.size(); i++) {
      LaunchLog quick = timed.get(0).value();
      LaunchLog slow = timed.get(i).value();
      draft.note("%s, and %s.", timing(timed.get(0)), timing(timed.get(i)));
      boolean trees = !slow.deeperHops().isEmpty() && !quick.hops().isEmpty();
      if (trees
          && slow.realSeconds() > limitSeconds(slow)
          && quick.realSeconds() <= limitSeconds(quick)) {
        compareTrees(parents(quick.deeperHops()), slow);
      }
    }
  }

  private void compareTrees(List<String> earlier, LaunchLog slow) {
    draft.noteIf(earlier.isEmpty(), "Only the slow launch has a second level.");
    draft.noteIf(
        !earlier.isEmpty(),
        "Both launches have a second level, so the tree alone is not the cause.");
    var added =
        parents(slow.deeperHops()).stream().filter(host -> !earlier.contains(host)).toList();
    String same =
        added.equals(parents(LaunchLogAnalysis.lateHops(slow)))
            ? ", the very ones that were late"
            : "";
    draft.noteIf(
        !added.isEmpty(), "Parents only in the slow launch: %s%s.", Units.list(added), same);
  }

  private static String timing(Named<LaunchLog> log) {
    String seconds = Units.preciseSeconds(log.value().realSeconds());
    return log.name() + " took " + seconds + " on " + LaunchLogAnalysis.hosts(log.value());
  }
}
