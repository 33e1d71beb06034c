package org.laggard.explain.judge;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.laggard.explain.model.RankTimes;
import org.laggard.schemas.Severity;

/**
 * How the times of ranks lie.
 *
 * @param groups runs of ranks with like times, the fastest first
 */
record Spread(List<List<Map.Entry<Integer, Double>>> groups, double fastest, double slowest) {
  /** Of the longest time. Neighbours further apart than this are in different groups. */
  private static final double GAP = 0.08;

  private static final double UNIFORM = 0.02;
  private static final double SEVERE = 1.5;

  static Spread of(RankTimes ranks) {
    List<Map.Entry<Integer, Double>> sorted =
        ranks.times().entrySet().stream().sorted(Map.Entry.comparingByValue()).toList();
    double slowest = sorted.get(sorted.size() - 1).getValue();
    List<List<Map.Entry<Integer, Double>>> groups = new ArrayList<>();
    int start = 0;
    for (int i = 1; i <= sorted.size(); i++) {
      if (i == sorted.size()
          || sorted.get(i).getValue() - sorted.get(i - 1).getValue() > GAP * slowest) {
        groups.add(sorted.subList(start, i));
        start = i;
      }
    }
    return new Spread(groups, sorted.get(0).getValue(), slowest);
  }

  /** The usual rank's time, as the imbalance rule takes it. */
  static double lowerMedian(double[] times) {
    return Arrays.stream(times).sorted().toArray()[(times.length - 1) / 2];
  }

  /** As for a live imbalance. */
  static Severity severity(double busiest, double usual) {
    return busiest >= SEVERE * usual ? Severity.WARNING : Severity.INFO;
  }

  boolean isUniform() {
    return slowest - fastest <= UNIFORM * slowest;
  }

  int fastestRank() {
    return groups.get(0).get(0).getKey();
  }

  int slowestRank() {
    List<Map.Entry<Integer, Double>> last = groups.get(groups.size() - 1);
    return last.get(last.size() - 1).getKey();
  }

  /** Whether most ranks are alike, and the slowest is not among them. */
  boolean hasStragglers() {
    int ranks = groups.stream().mapToInt(List::size).sum();
    return groups.stream()
        .limit(groups.size() - 1L)
        .anyMatch(group -> group.size() > 1 && 2 * group.size() >= ranks);
  }
}
