package org.laggard.report.content;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.laggard.schemas.CoreHours;
import org.laggard.schemas.Finding;
import org.laggard.schemas.JobReport;

/**
 * Waiting that a finding has seen and MPI's clock has not, so that it lies in the time outside MPI.
 * That time is then no measure of work, and the efficiencies made from it would flatter the job.
 *
 * <p>A finding's cost is cut down to the time in which its job did not compute. One that reaches
 * that limit claimed more than the other parts hold.
 */
public enum HiddenWait {
  FOR_A_CORE("waiting for a core"),
  FOR_WORK("idle");

  private final String words;

  HiddenWait(String words) {
    this.words = words;
  }

  public static Optional<HiddenWait> of(JobReport report) {
    return of(report.getFindings(), report.getCoreHours());
  }

  static Optional<HiddenWait> of(List<Finding> findings, CoreHours hours) {
    return Arrays.stream(values())
        .filter(wait -> findings.stream().anyMatch(finding -> wait.isShownBy(finding, hours)))
        .findFirst();
  }

  /** "computing or idle". */
  public String outsideMpi() {
    return "computing or " + words;
  }

  boolean isShownBy(Finding finding, CoreHours hours) {
    double cost = Objects.requireNonNullElse(finding.getCoreHoursLost(), 0.0);
    double large = Overheads.LARGE_SHARE * hours.getUsed();
    // Late records can still move the totals a little.
    boolean cutDown = cost > 0 && cost >= 0.99 * TimeSpent.lost(hours);
    double seenWaiting = hours.getStall() + hours.getImbalance();
    return switch (finding.getKind()) {
      case CPU_CONTENTION -> this == FOR_A_CORE && (cutDown || cost > large);
      case STALL, SERIAL_SECTION ->
          this == FOR_WORK && cutDown && cost < large && seenWaiting < cost / 2;
      default -> false;
    };
  }
}
