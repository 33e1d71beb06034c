package org.laggard.analysis.launch;

import java.util.Collection;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** Arithmetic on times of which some are unknown. Those are NaN, and are passed over. */
public final class Seconds {
  private Seconds() {}

  public static double either(double first, double otherwise) {
    return Double.isNaN(first) ? otherwise : first;
  }

  public static double later(double first, double second) {
    return either(Math.max(first, second), either(first, second));
  }

  public static <T> double least(Collection<T> items, ToDoubleFunction<T> time) {
    return known(items, time).min().orElse(Double.NaN);
  }

  public static <T> double most(Collection<T> items, ToDoubleFunction<T> time) {
    return known(items, time).max().orElse(Double.NaN);
  }

  /** The lower median, so that of two hosts the quicker is the norm. */
  public static <T> double median(Collection<T> items, ToDoubleFunction<T> time) {
    double[] sorted = known(items, time).sorted().toArray();
    return sorted.length == 0 ? Double.NaN : sorted[(sorted.length - 1) / 2];
  }

  /**
   * For a report, to the millisecond. Clocks matched through the broker can give a little less than
   * 0.
   */
  public static @Nullable Double shown(double seconds) {
    return Double.isNaN(seconds) ? null : Math.max(0, Math.rint(seconds * 1e3) / 1e3);
  }

  private static <T> DoubleStream known(Collection<T> items, ToDoubleFunction<T> time) {
    return items.stream().mapToDouble(time).filter(seconds -> !Double.isNaN(seconds));
  }
}
