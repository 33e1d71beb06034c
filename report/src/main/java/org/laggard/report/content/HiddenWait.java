package org.laggard.report.content;

import java.util.List;
import java.util.Objects;
import org.laggard.schemas.CoreHours;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.JobReport;

/**
 * The wait for a core lies in the time outside MPI. Where there is much of it, that time is no
 * measure of work, and the efficiencies made from it would flatter the job.
 */
public final class HiddenWait {
  static final String OUTSIDE_MPI = "computing or waiting for a core";

  private HiddenWait() {}

  public static boolean isLarge(JobReport report) {
    return isLarge(report.getFindings(), report.getCoreHours());
  }

  /**
   * A finding's cost is cut down to the time in which its job did not compute, give or take late
   * records.
   */
  static boolean isLarge(List<Finding> findings, CoreHours hours) {
    double large = Math.min(Overheads.LARGE_SHARE * hours.getUsed(), 0.99 * TimeSpent.lost(hours));
    return findings.stream()
        .filter(finding -> finding.getKind() == FindingKind.CPU_CONTENTION)
        .anyMatch(finding -> Objects.requireNonNullElse(finding.getCoreHoursLost(), 0.0) > large);
  }
}
