package org.laggard.analysis.detect;

import org.laggard.analysis.config.Thresholds;
import org.laggard.schemas.Sample;
import org.laggard.schemas.state.NodeSignals;
import org.laggard.schemas.state.NodeWatchMemory;

/** The detectors' first stage, by run and host. */
public final class NodeWatch {
  private NodeWatch() {}

  public static NodeSignals observe(NodeWatchMemory memory, Sample sample, Thresholds thresholds) {
    return NodeSignals.newBuilder().build();
  }
}
