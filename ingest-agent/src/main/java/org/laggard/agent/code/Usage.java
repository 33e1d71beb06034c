package org.laggard.agent.code;

import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.Activity;
import org.laggard.schemas.CodePlace;

/** The samples of one function. */
final class Usage {
  private static final int MOST_LINES = 16;

  /** With the few calls below it. */
  double nanos;

  double ownNanos;
  private double depthNanos;
  private final Map<Activity, Double> byActivity = new EnumMap<>(Activity.class);
  private final Map<Integer, Double> byLine = new HashMap<>();

  void add(@Nullable Integer line, Activity activity, int depth, double more) {
    nanos += more;
    ownNanos += depth == 0 ? more : 0;
    depthNanos += depth * more;
    byActivity.merge(activity, more, Double::sum);
    if (line != null) {
      addLine(line, more);
    }
  }

  void add(Usage other, double weight) {
    nanos += weight * other.nanos;
    ownNanos += weight * other.ownNanos;
    depthNanos += weight * other.depthNanos;
    other.byActivity.forEach(
        (activity, more) -> byActivity.merge(activity, weight * more, Double::sum));
    other.byLine.forEach((line, more) -> addLine(line, weight * more));
  }

  double depth() {
    return nanos > 0 ? depthNanos / nanos : 0;
  }

  Activity activity() {
    return Objects.requireNonNullElse(heaviest(byActivity), Activity.UNKNOWN);
  }

  /** The function at the line that takes most. */
  CodePlace in(CodePlace function) {
    return new CodePlace(
        function.getFunction(),
        function.getFile(),
        heaviest(byLine),
        function.getLibrary(),
        function.getOffset());
  }

  private void addLine(int line, double more) {
    byLine.merge(line, more, Double::sum);
    if (byLine.size() > MOST_LINES) {
      byLine.remove(Collections.min(byLine.entrySet(), Map.Entry.comparingByValue()).getKey());
    }
  }

  private static <K> @Nullable K heaviest(Map<K, Double> weights) {
    return weights.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse(null);
  }
}
