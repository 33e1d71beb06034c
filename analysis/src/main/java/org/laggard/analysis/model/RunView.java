package org.laggard.analysis.model;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.Baseline;
import org.laggard.schemas.Finding;
import org.laggard.schemas.Lesson;
import org.laggard.schemas.RunIdentity;
import org.laggard.schemas.RunState;
import org.laggard.schemas.Software;
import org.laggard.schemas.state.NodeDigest;

/**
 * A run at one moment, as the detectors see it.
 *
 * @param nowMillis the broker's clock
 * @param nodes the latest digest of each host heard from, in the order of their names
 * @param findings open and resolved, as of the previous assessment
 */
public record RunView(
    RunIdentity identity,
    Software software,
    @Nullable Integer worldSize,
    RunState state,
    long nowMillis,
    int intervalMillis,
    List<NodeDigest> nodes,
    List<Finding> findings,
    Thresholds thresholds,
    Function<String, @Nullable Baseline> baselines,
    Switches switches) {

  /**
   * Whether the node's digest shows the present: it was neither delayed nor followed by silence.
   */
  public boolean isFresh(NodeDigest node) {
    return Freshness.isFresh(nowMillis - node.getSampledMillis(), node.getIntervalMillis());
  }

  /**
   * The key of earlier runs by this user of this executable, at this size and in this partition.
   */
  public String applicationKey() {
    return String.join(
        "/",
        "application",
        Long.toString(identity.getUid()),
        String.valueOf(Names.application(software)),
        String.valueOf(worldSize),
        String.valueOf(identity.getPartition()));
  }

  /** The median of this application's earlier runs; 0 when none of them measured it. */
  public double usual(String measure) {
    List<Double> values = earlier(applicationKey(), measure).stream().sorted().toList();
    return values.isEmpty() ? 0 : values.get(values.size() / 2);
  }

  /** A measure for later runs of this application to look up. */
  public Lesson lesson(String measure, double value) {
    return new Lesson(applicationKey(), measure, value);
  }

  /** What earlier runs measured, oldest first; empty when there were none. */
  public List<Double> earlier(String baselineKey, String measure) {
    Baseline baseline = baselines.apply(baselineKey);
    return baseline == null ? List.of() : baseline.getMeasures().getOrDefault(measure, List.of());
  }
}
