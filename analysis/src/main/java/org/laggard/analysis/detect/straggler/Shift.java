package org.laggard.analysis.detect.straggler;

import java.util.Arrays;
import java.util.Optional;

/**
 * The place at which a series steps up for good. A few odd values, such as a checkpoint's, move
 * neither the place nor the levels.
 *
 * @param at the index of the first value after the step
 * @param error the standard error of the step's height
 * @param abruptly the height between the few values on either side of it
 */
record Shift(int at, double before, double after, double error, double abruptly) {
  /** The fewest values on either side among which one may be odd. */
  static final int FEWEST = 3;

  private static final int NEARBY = 5;

  double height() {
    return after - before;
  }

  static Optional<Shift> in(double[] values) {
    int count = values.length;
    if (count < 2 * FEWEST) {
      return Optional.empty();
    }
    double middle =
        (level(values, 0, Math.max(FEWEST, count / 4))
                + level(values, count - Math.min(NEARBY, count / 2), count))
            / 2;
    int at = count;
    for (int i = count - 1, score = 0, best = 0; i >= 0; i--) {
      score += values[i] > middle ? 1 : -1;
      at = score > best ? i : at;
      best = Math.max(best, score);
    }
    if (at < FEWEST || at > count - FEWEST) {
      return Optional.empty();
    }
    double error =
        Math.hypot(
            scatter(values, 0, at) / Math.sqrt(at),
            scatter(values, at, count) / Math.sqrt(count - at));
    double abruptly =
        level(values, at, Math.min(count, at + NEARBY))
            - level(values, Math.max(0, at - NEARBY), at);
    return Optional.of(
        new Shift(at, level(values, 0, at), level(values, at, count), error, abruptly));
  }

  /**
   * The mean of the middle half. Unlike the median it is not tied to one value, where these are
   * counts.
   */
  static double level(double[] values, int from, int to) {
    return Arrays.stream(middleHalf(values, from, to)).average().orElse(0);
  }

  /** The standard deviation, as the middle half implies it. */
  static double scatter(double[] values, int from, int to) {
    double[] middle = middleHalf(values, from, to);
    return (middle[middle.length - 1] - middle[0]) / 1.35;
  }

  private static double[] middleHalf(double[] values, int from, int to) {
    double[] sorted = Arrays.copyOfRange(values, from, to);
    Arrays.sort(sorted);
    return Arrays.copyOfRange(sorted, sorted.length / 4, sorted.length - sorted.length / 4);
  }
}
