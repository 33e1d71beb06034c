package org.laggard.schemas;

/** The Kafka topics, and the keys that are not simply a run's id or a host's name. */
public final class Topics {
  /** {@link Sample}, stamped with the broker's append time. */
  public static final String SAMPLES = "laggard.samples";

  /**
   * {@link RunSnapshot}, {@link NodeDetail}, {@code NodeDigest}, {@link NodeCleared} and {@link
   * Fabric}.
   */
  public static final String RUNS = "laggard.runs";

  /** {@link NodeHeard} and {@link FleetSnapshot}. */
  public static final String NODES = "laggard.nodes";

  /** {@link Baseline} and {@link Fabric}, compacted. */
  public static final String BASELINES = "laggard.baselines";

  /** Records that could not be used, byte for byte. */
  public static final String REJECTS = "laggard.rejects";

  /** Key of every {@link FleetSnapshot}. No host has this name. */
  public static final String FLEET_KEY = "/fleet";

  /** Key of the {@link Fabric}. No run or baseline has this name. */
  public static final String FABRIC_KEY = "/fabric";

  private Topics() {}

  /** {@code runId/host} for a run's sample, and {@code /host} for a heartbeat. */
  public static String keyOf(Sample sample) {
    String runId = sample.getBody() instanceof RunSample run ? run.getIdentity().getRunId() : "";
    return runId + "/" + sample.getHost();
  }
}
