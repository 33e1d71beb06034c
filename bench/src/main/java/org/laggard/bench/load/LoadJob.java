package org.laggard.bench.load;

import org.jspecify.annotations.Nullable;

/**
 * A job that fills consecutive nodes and lasts for a whole play.
 *
 * @param culprit the rank that a fault falls on, if it falls on one
 * @param faultSeconds when the fault begins, counted from the end of MPI_Init
 */
record LoadJob(
    String name,
    int firstNode,
    int nodes,
    @Nullable Fault fault,
    int culprit,
    double faultSeconds) {
  static final int RANKS_PER_NODE = 128;

  private static final double STOPPED_SECONDS = 60;

  String runId() {
    return "run-" + name;
  }

  int ranks() {
    return nodes * RANKS_PER_NODE;
  }

  String culpritHost() {
    return Fleet.host(firstNode + culprit / RANKS_PER_NODE);
  }

  /** The work done after {@code seconds}, as the time it takes a healthy job. */
  double progress(double seconds) {
    return seconds - secondsFaulty(seconds) + progressWhileFaulty(seconds);
  }

  double progressWhileFaulty(double seconds) {
    return fault == null ? 0 : secondsFaulty(seconds) * fault.pace();
  }

  double secondsFaulty(double seconds) {
    double since = fault == null ? 0 : Math.max(0, seconds - faultSeconds);
    return fault == Fault.STOPPED_RANK ? Math.min(since, STOPPED_SECONDS) : since;
  }

  /** How long the job has been standing still; 0 if it is not. */
  double secondsStalled(double seconds) {
    boolean stopped = fault == Fault.STOPPED_RANK && seconds < faultSeconds + STOPPED_SECONDS;
    return stopped ? secondsFaulty(seconds) : 0;
  }
}
