package org.laggard.analysis.model;

import java.util.List;
import org.laggard.schemas.state.NodeDigest;
import org.laggard.schemas.state.PhaseCounts;

/** A job is suspended while every one of its ranks is stopped or frozen. */
public final class Suspension {
  private Suspension() {}

  /** Whether that holds in the latest interval of all these nodes. */
  public static boolean holds(List<NodeDigest> nodes) {
    int stopped = 0;
    int alive = 0;
    for (NodeDigest node : nodes) {
      PhaseCounts phases = node.getPhases();
      stopped += node.getSignals().getStopped();
      alive += phases.getInInit() + phases.getRunning() + phases.getFinalizing();
    }
    return stopped > 0 && stopped >= alive;
  }

  /** No longer than on any one node, where a node that was sampled earlier may yet catch up. */
  public static double seconds(List<NodeDigest> nodes, double elapsedSeconds) {
    return nodes.stream()
        .filter(node -> node.getTotal().getRanks() > 0)
        .mapToDouble(
            node ->
                node.getAllStoppedSeconds() > 0
                    ? node.getAllStoppedSeconds()
                        + elapsedSeconds
                        - node.getTotal().getMaxElapsedSeconds()
                    : 0)
        .min()
        .orElse(0);
  }
}
