package org.laggard.analysis.config;

/** Every number that a site may tune. docs/configuration.md describes each. */
public enum Threshold {
  LASTING("verdict.lasting_seconds", 10, 3, 86_400),
  IMBALANCE_RATIO("imbalance.ratio", 1.2, 1.01, 1000),
  STRAGGLER_RATIO("straggler.ratio", 1.15, 1.01, 1000),
  STALL_PROVEN("stall.proven_seconds", 8, 2, 604_800),
  STALL_SUSPECTED("stall.suspected_seconds", 60, 2, 604_800),
  STALL_PAGE_COST("stall.page_core_hours", 500, 0, 1e9),
  CONTENTION_SHARE("cpu_contention.share", 0.25, 0.01, 1),
  POLLING_SHARE("polling.share", 0.3, 0.01, 1),
  SLOW_TRANSFER_RATIO("slow_transfer.ratio", 3, 2, 1e6),
  SLOW_TRANSFER_SHARE("slow_transfer.share", 0.1, 0.01, 1),
  SLOW_IO_RATIO("slow_io.ratio", 2, 1.1, 1e6),
  SLOW_IO_SHARE("slow_io.share", 0.1, 0.001, 1),
  BAD_NODE_JOBS("bad_node.jobs", 3, 2, 30),
  BAD_NODE_HEALTHY_JOBS("bad_node.healthy_jobs", 3, 1, 1000),
  FLEET_INCIDENT_JOBS("fleet.slow_jobs", 3, 2, 10_000),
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
