package org.laggard.analysis.config;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Map;

/** The value of every threshold for one job. Immutable. */
@SuppressWarnings("EnumOrdinal") // Read for every sample, and never stored in state.
public final class Thresholds implements Serializable {
  private static final long serialVersionUID = 1;
  private static final Thresholds DEFAULTS =
      new Thresholds(
          Arrays.stream(Threshold.values()).mapToDouble(Threshold::defaultValue).toArray());

  private final double[] values;

  private Thresholds(double[] values) {
    this.values = values;
  }

  public static Thresholds defaults() {
    return DEFAULTS;
  }

  public double get(Threshold threshold) {
    return values[threshold.ordinal()];
  }

  /** These thresholds, with some replaced. */
  public Thresholds with(Map<Threshold, Double> overrides) {
    if (overrides.isEmpty()) {
      return this;
    }
    double[] changed = values.clone();
    overrides.forEach((threshold, value) -> changed[threshold.ordinal()] = value);
    return new Thresholds(changed);
  }
}
