package org.laggard.analysis.measure;

import java.util.List;
import org.laggard.analysis.model.Thresholds;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.state.NodeSignals;

/**
 * What one run did on one node since the previous sample.
 *
 * @param seconds 0 for the first sample, which only sets the point that the next is compared with
 * @param nowNanos the node's monotonic clock
 * @param signals what has been measured for all detectors
 */
public record NodeInterval(
    RunSample run,
    List<RankInterval> ranks,
    double seconds,
    long nowNanos,
    NodeSignals signals,
    Thresholds thresholds) {

  /** Keeps a node's signals small. Where more of its ranks are at fault, so is the node. */
  public static final int MOST_NAMED = 16;

  public boolean isFirst() {
    return seconds == 0;
  }
}
