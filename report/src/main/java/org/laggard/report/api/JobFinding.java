package org.laggard.report.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.Finding;

/**
 * A finding and the run it is about. The run's fields are null for one that spans jobs.
 *
 * @param explainedBy id of the open finding about a node or the fabric that accounts for this one
 */
public record JobFinding(
    @JsonUnwrapped Finding finding,
    @Nullable String runId,
    @Nullable String job,
    @Nullable String user,
    @Nullable String explainedBy) {}
