package org.laggard.analysis.model;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;

/** The value of every threshold for one job. Immutable. */
public final class Thresholds implements Serializable {
  private static final long serialVersionUID = 1;

  private final Map<String, Double> byKey;

  private Thresholds(Map<String, Double> byKey) {
    this.byKey = byKey;
  }

  public static Thresholds defaults() {
    return new Thresholds(Map.of());
  }

  public double get(Threshold threshold) {
    return byKey.getOrDefault(threshold.key(), threshold.defaultValue());
  }

  /** These thresholds, with some replaced. */
  public Thresholds with(Map<String, Double> overrides) {
    if (overrides.isEmpty()) {
      return this;
    }
    var changed = new HashMap<>(byKey);
    changed.putAll(overrides);
    return new Thresholds(changed);
  }
}
