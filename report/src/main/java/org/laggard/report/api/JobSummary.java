package org.laggard.report.api;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.CoreHours;
import org.laggard.schemas.Efficiency;
import org.laggard.schemas.Finding;
import org.laggard.schemas.RunState;

/**
 * One line of a list of runs.
 *
 * @param schedulerId as the scheduler spells it: 812, 812.0 or 800_12.0
 * @param user the name, or the uid where the node knows none
 * @param coreHoursLost all that was used and not useful, necessary communication included
 * @param coreHours null from a server of release 0.1.0
 * @param findings open ones first, each part worst first
 */
public record JobSummary(
    String runId,
    String job,
    @Nullable String schedulerId,
    int restartCount,
    String user,
    @Nullable String account,
    @Nullable String partition,
    @Nullable String application,
    RunState state,
    @Nullable Integer ranks,
    int nodes,
    Instant startedAt,
    Instant updatedAt,
    double wallSeconds,
    boolean complete,
    Efficiency efficiency,
    double coreHoursUsed,
    double coreHoursLost,
    @Nullable CoreHours coreHours,
    @Nullable Long writtenBytes,
    List<Finding> findings) {}
