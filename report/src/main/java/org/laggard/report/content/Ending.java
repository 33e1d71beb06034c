package org.laggard.report.content;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.laggard.schemas.Allocation;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.HostMemory;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.Units;

/** How a run that failed came to its end. */
final class Ending {
  /** Between Slurm's deciding to end a job, and the last of its ranks being heard to be gone. */
  private static final Duration WINDING_UP = Duration.ofMinutes(2);

  /** A fault is resolved by the first rank that is killed. */
  private static final Duration LAST_MOMENTS = Duration.ofSeconds(20);

  private Ending() {}

  /** Whether Slurm knows why it ended. */
  static boolean isKnown(JobReport report) {
    return bySlurm(report).isPresent();
  }

  static Verdict of(JobReport report) {
    Finding stall =
        report.getFindings().stream()
            .filter(
                finding ->
                    finding.getKind() == FindingKind.STALL && lastedToTheEnd(finding, report))
            .findFirst()
            .orElse(null);
    String how =
        bySlurm(report)
            .orElseGet(
                () -> "ended after " + Units.seconds(report.getWallSeconds()) + byItself(report));
    String stuck =
        stall == null
            ? ""
            : stall.getSummary().contains("deadlocked") ? " while deadlocked" : " while stuck";
    List<String> missing = report.getStartup().getMissingHosts();
    String unreached =
        missing.isEmpty() ? "" : ", and its launch never reached " + Units.list(missing);
    String cause = stall == null ? "" : " " + new FindingText(stall).summary();
    return new Verdict(
        Tone.CRITICAL, "Failed", "The job " + how + stuck + unreached + "." + cause, stall);
  }

  private static String byItself(JobReport report) {
    Integer status = report.getExitStatus();
    return status != null && status != 0
        ? " with exit status " + status
        : " without all its ranks reaching MPI_Finalize";
  }

  private static Optional<String> bySlurm(JobReport report) {
    Allocation job = report.getAllocation();
    if (job != null && job.getOutOfMemory()) {
      String node =
          job.getNode() != null
              ? job.getNode()
              : report.getPeakMemory().stream().findFirst().map(HostMemory::getHost).orElse(null);
      return Optional.of("ran out of memory" + (node == null ? "" : " on " + node));
    } else if (job == null
        || job.getEndedAt() == null
        || job.getEndedAt().isAfter(end(report).plus(WINDING_UP))) {
      return Optional.empty();
    }
    return Optional.ofNullable(
        switch (job.getState()) {
          case "TIMEOUT", "DEADLINE" -> "was killed at its time limit";
          case "CANCELLED" -> "was cancelled";
          case "PREEMPTED" -> "was preempted";
          case "NODE_FAIL" -> "was ended by the failure of a node";
          default -> null;
        });
  }

  private static boolean lastedToTheEnd(Finding finding, JobReport report) {
    Allocation job = report.getAllocation();
    Instant end =
        job != null && job.getEndedAt() != null && job.getEndedAt().isBefore(end(report))
            ? job.getEndedAt()
            : end(report);
    return finding.getResolvedAt() == null
        || finding.getResolvedAt().isAfter(end.minus(LAST_MOMENTS));
  }

  private static Instant end(JobReport report) {
    return report.getStartedAt().plusMillis(Math.round(1000 * report.getWallSeconds()));
  }
}
