package org.laggard.analysis.run;

import java.time.Instant;
import org.laggard.schemas.Heartbeat;
import org.laggard.schemas.NodeHeard;
import org.laggard.schemas.Sample;

/** Places an agent's heartbeat on the broker's clock. */
public final class Heartbeats {
  private Heartbeats() {}

  /** The sample's body must be a {@link Heartbeat}. */
  public static NodeHeard heard(Sample sample, long appendMillis) {
    long heardMillis = appendMillis - sample.getAgeMillis();
    return new NodeHeard(
        sample.getCluster(),
        sample.getHost(),
        Instant.ofEpochMilli(heardMillis),
        sample.getAgentStartMillis(),
        sample.getIntervalMillis(),
        sample.getWallMillis() - heardMillis,
        (Heartbeat) sample.getBody());
  }
}
