package org.laggard.report.api;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The cluster at this moment.
 *
 * @param name null until an agent has reported
 * @param problem a sentence on why the figures may be missing or stale; null when data flows
 * @param cores of the nodes that report
 * @param observedCores those of them that recorded ranks stand for
 * @param efficiency recent parallel efficiency of the running jobs, weighted by cores
 */
public record Cluster(
    @Nullable String name,
    Instant now,
    @Nullable Instant lastHeardAt,
    @Nullable String problem,
    int nodesReporting,
    int nodesSilent,
    int nodesOutOfService,
    long cores,
    long observedCores,
    int runningJobs,
    long runningRanks,
    @Nullable Double efficiency,
    int criticalFindings,
    int warningFindings,
    int infoFindings) {}
