package org.laggard.analysis.config;

/** Every number that a site may tune. docs/configuration.md describes each. */
public enum Threshold {
  IMBALANCE_RATIO("imbalance.ratio", 1.18, 1.01, 1000),
  STRAGGLER_RATIO("straggler.ratio", 1.15, 1.01, 1000),
  SLOW_TRANSFER_RATIO("slow_transfer.ratio", 3, 2, 1e6),
  LAUNCH_LIMIT("startup.launch_seconds", 2.5, 0.1, 86_400),
  INIT_LIMIT("startup.init_seconds", 3, 0.1, 86_400),
  STARTUP_LATE("startup.late_seconds", 1.5, 0.1, 86_400),
  STARTUP_RATIO("startup.ratio", 3, 1.1, 1000),
  STARTUP_STUCK("startup.stuck_seconds", 10, 1, 86_400);

  private final String key;
  private final double defaultValue;
  private final double lowest;
  private final double highest;

  Threshold(String key, double defaultValue, double lowest, double highest) {
    this.key = key;
    this.defaultValue = defaultValue;
    this.lowest = lowest;
    this.highest = highest;
  }

  /** The table and the name in the configuration file, joined by a dot. */
  public String key() {
    return key;
  }

  public double defaultValue() {
    return defaultValue;
  }

  public double lowest() {
    return lowest;
  }

  public double highest() {
    return highest;
  }
}
