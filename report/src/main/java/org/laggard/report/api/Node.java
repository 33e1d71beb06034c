package org.laggard.report.api;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A host as of its latest heartbeat. The agent's counters run from its start.
 *
 * @param observedCores null for one who sees only their own jobs, as {@code ranks} is
 * @param findings open ones, across jobs, that name this host as a culprit
 */
public record Node(
    String host,
    State state,
    Instant lastHeardAt,
    int cores,
    @Nullable Integer observedCores,
    @Nullable Integer ranks,
    String agentVersion,
    double clockSkewSeconds,
    long spooledBytes,
    long droppedRecords,
    long refusedFiles,
    long failedSteps,
    List<JobFinding> findings) {

  public enum State {
    REPORTING,
    /** Not heard for a while, with no reason given. */
    SILENT,
    /** Its agent said goodbye, as at a shutdown. */
    STOPPED,
    /** On the operator's list of drained hosts. */
    DRAINED
  }
}
