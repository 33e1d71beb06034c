package org.laggard.bench.load;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.laggard.report.api.JobSummary;
import org.laggard.schemas.Finding;

/** What the server says of a fleet's jobs, held against what was planted in them. */
record LoadVerdicts(int planted, List<String> missed, List<String> unfounded) {
  static LoadVerdicts of(Fleet fleet, List<JobSummary> reported) {
    Map<String, List<Finding>> findings =
        reported.stream().collect(Collectors.toMap(JobSummary::runId, JobSummary::findings));
    int planted = 0;
    List<String> missed = new ArrayList<>();
    List<String> unfounded = new ArrayList<>();
    for (LoadJob job : fleet.jobs()) {
      List<Finding> found = findings.getOrDefault(job.runId(), List.of());
      if (job.fault() != null) {
        planted++;
        if (found.stream().noneMatch(finding -> isPlanted(job, finding))) {
          missed.add(job.name() + " " + job.fault());
        }
      }
      found.stream()
          .filter(finding -> !isPlanted(job, finding))
          .forEach(finding -> unfounded.add(job.name() + " " + finding.getSummary()));
    }
    return new LoadVerdicts(planted, missed, unfounded);
  }

  boolean areRight() {
    return missed.isEmpty() && unfounded.isEmpty();
  }

  private static boolean isPlanted(LoadJob job, Finding finding) {
    return job.fault() != null
        && finding.getKind() == job.fault().finding()
        && finding
            .getHosts()
            .equals(job.fault() == Fault.SLOW_NETWORK ? List.of() : List.of(job.culpritHost()));
  }
}
