package org.laggard.report.content;

import java.util.List;
import org.laggard.report.api.Cluster;
import org.laggard.report.api.JobFinding;
import org.laggard.schemas.Finding;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Units;

/** The cluster in one sentence, for someone on call. */
public final class ClusterText {
  private ClusterText() {}

  public static Verdict verdict(Cluster cluster, List<JobFinding> openWorstFirst) {
    String problem = cluster.problem();
    Finding worst =
        openWorstFirst.stream()
            .filter(row -> row.explainedBy() == null)
            .map(JobFinding::finding)
            .findFirst()
            .orElse(null);
    if (worst != null && worst.getSeverity() == Severity.CRITICAL) {
      return new Verdict(Tone.CRITICAL, "Needs attention", worst.getSummary(), worst);
    } else if (cluster.criticalFindings() > 0) {
      String open = are(cluster.criticalFindings(), "critical finding") + " open.";
      return new Verdict(Tone.CRITICAL, "Needs attention", open, null);
    } else if (problem != null) {
      return new Verdict(Tone.UNSURE, Verdict.TOO_LITTLE_DATA, problem, null);
    } else if (cluster.warningFindings() > 0) {
      String open = are(cluster.warningFindings(), "warning") + " open.";
      return new Verdict(Tone.WARNING, "Nothing urgent", open, null);
    } else if (cluster.nodesSilent() > 0) {
      String silent = are(cluster.nodesSilent(), "node") + " silent; the others show no fault.";
      return new Verdict(Tone.UNSURE, Verdict.TOO_LITTLE_DATA, silent, null);
    } else if (cluster.nodesReporting() == 0) {
      return new Verdict(Tone.UNSURE, Verdict.TOO_LITTLE_DATA, "No node is reporting.", null);
    } else if (cluster.runningJobs() == 0) {
      return new Verdict(Tone.PLAIN, "Idle", "No MPI job is running.", null);
    }
    String running = are(cluster.runningJobs(), "job") + " running, with no warning open.";
    return new Verdict(Tone.GOOD, "Healthy", running, null);
  }

  private static String are(long count, String noun) {
    return Units.count(count, noun) + (count == 1 ? " is" : " are");
  }
}
