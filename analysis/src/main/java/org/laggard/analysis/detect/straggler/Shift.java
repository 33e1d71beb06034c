package org.laggard.analysis.detect.straggler;

import java.util.Arrays;
import java.util.Optional;
import org.laggard.analysis.model.Medians;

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

  /** Half of the time that a symptom must last, and enough values to leave out two odd ones. */
  static final int NEARBY = 5;

  double height() {
    return after - before;
  }

  Shift withLevels(double earlier, double later) {
    return new Shift(at, earlier, later, error, abruptly);
  }

  /** Of at least twice {@link #FEWEST} values. */
  static Optional<Shift> in(double[] values) {
    int count = values.length;
    int earliest = Math.max(FEWEST, count / 4);
    double middle =
        (level(values, 0, earliest) + level(values, count - Math.min(NEARBY, count / 2), count))
            / 2;
    int at = count;
    for (int i = count - 1, score = 0, best = 0; i >= 0; i--) {
      score += values[i] > middle ? 1 : -1;
      at = score > best ? i : at;
      best = Math.max(best, score);
    }
    if (at < earliest || at > count - FEWEST) {
      return Optional.empty();
    }
    double before = level(values, 0, at);
    double after = level(values, at, count);
    if (Medians.lower(Arrays.copyOfRange(values, count - FEWEST, count)) < (before + after) / 2) {
      return Optional.empty(); // It is over.
    }
    // A few values may be alike by chance, so both sides' scatter is pooled.
    double squares =
        at * Math.pow(scatter(values, 0, at), 2)
            + (count - at) * Math.pow(scatter(values, at, count), 2);
    double error = Math.sqrt(squares / at / (count - at));
    double abruptly =
        level(values, at, Math.min(count, at + NEARBY))
            - level(values, Math.max(0, at - NEARBY), at);
    return Optional.of(new Shift(at, before, after, error, abruptly));
  }

  /**
   * The mean of the middle half. Unlike the median it is not tied to one value, where these are
   * counts.
   */
  static double level(double[] values, int from, int to) {
    return Arrays.stream(middle(values, from, to, 4)).average().orElse(0);
  }

  /** The standard deviation, as the middle three quarters imply it. */
  static double scatter(double[] values, int from, int to) {
    double[] middle = middle(values, from, to, 8);
    return (middle[middle.length - 1] - middle[0]) / 2.3;
  }

  /** Sorted, and without one part in so many at either end. */
  private static double[] middle(double[] values, int from, int to, int parts) {
    double[] sorted = Arrays.copyOfRange(values, from, to);
    Arrays.sort(sorted);
    return Arrays.copyOfRange(sorted, sorted.length / parts, sorted.length - sorted.length / parts);
  }
}
