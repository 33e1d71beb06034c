package org.laggard.explain.judge;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.laggard.explain.model.LaunchLog;
import org.laggard.schemas.Units;

/** Compares timed launches with the quickest, and says what is new in the tree of a slow one. */
final class LaunchComparison {
  private LaunchComparison() {}

  static void of(List<Named<LaunchLog>> logs, Draft draft) {
    List<Named<LaunchLog>> timed =
        logs.stream()
            .filter(log -> log.value().realSeconds() != null && !log.value().hops().isEmpty())
            .sorted(Comparator.comparingDouble(log -> seconds(log.value())))
            .toList();
    for (int i = 1; i < timed.size(); i++) {
      LaunchLog quick = timed.get(0).value();
      LaunchLog slow = timed.get(i).value();
      draft.note(
          "%s took %s, and %s took %s.",
          timed.get(0).name(), timing(quick), timed.get(i).name(), timing(slow));
      if (LaunchLogAnalysis.isSlow(slow, seconds(slow))
          && !LaunchLogAnalysis.isSlow(quick, seconds(quick))) {
        compareTrees(quick, slow, draft);
      }
    }
  }

  private static void compareTrees(LaunchLog quick, LaunchLog slow, Draft draft) {
    Set<String> earlier = Set.copyOf(LaunchLogAnalysis.parents(quick.deeperHops()));
    List<String> added =
        LaunchLogAnalysis.parents(slow.deeperHops()).stream()
            .filter(host -> !earlier.contains(host))
            .toList();
    if (slow.deeperHops().isEmpty()) {
      return;
    }
    draft.note(
        earlier.isEmpty()
            ? "Only the slow launch has a second level."
            : "Both launches have a second level, so the tree alone is not the cause.");
    if (!added.isEmpty()) {
      boolean same = added.equals(LaunchLogAnalysis.parents(LaunchLogAnalysis.lateHops(slow)));
      draft.note(
          "Parents only in the slow launch: %s%s.",
          Units.list(added), same ? ", the very ones that were late" : "");
    }
  }

  private static double seconds(LaunchLog log) {
    return requireNonNull(log.realSeconds());
  }

  private static String timing(LaunchLog log) {
    return Units.preciseSeconds(seconds(log)) + " on " + Units.count(log.hosts().size(), "host");
  }
}
