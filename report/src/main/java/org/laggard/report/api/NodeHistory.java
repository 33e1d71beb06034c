package org.laggard.report.api;

import java.util.List;
import org.laggard.schemas.NodeFacts;

/**
 * One host in full.
 *
 * @param findings the latest that named it, open or resolved, newest first
 * @param jobs the latest runs on it, newest first
 */
public record NodeHistory(
    Node node, NodeFacts facts, List<JobFinding> findings, List<JobSummary> jobs) {}
