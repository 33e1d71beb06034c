package org.laggard.report.api;

import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;

/**
 * Whether a host should stay in service.
 *
 * @param reason for the scheduler, where users read it, so it names no job
 */
public record NodeCheck(boolean fit, @Nullable String reason) {
  /** Only the first few bad nodes fail, so that a mistake cannot empty the cluster. */
  public static NodeCheck of(String host, List<JobFinding> open, int limit) {
    boolean bad =
        open.stream()
            .map(JobFinding::finding)
            .filter(finding -> finding.getKind() == FindingKind.BAD_NODE)
            .sorted(Comparator.comparing(Finding::getOpenedAt).thenComparing(Finding::getId))
            .limit(limit)
            .flatMap(finding -> finding.getHosts().stream())
            .anyMatch(name -> shortName(name).equals(shortName(host)));
    return new NodeCheck(!bad, bad ? "bad_node, the culprit in several unrelated jobs" : null);
  }

  private static String shortName(String host) {
    return host.replaceFirst("\\..*", "");
  }
}
