package org.laggard.report.content;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.CoreHours;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RunState;
import org.laggard.schemas.RunStates;
import org.laggard.schemas.Units;

/**
 * A job in one sentence. Failed, held back, too little data and healthy are different answers, and
 * a job is only called healthy when enough of it was seen.
 *
 * @param answer the gist, in a word or three
 * @param finding the finding whose summary is the reason, if one is
 */
public record Verdict(Tone tone, String answer, String reason, @Nullable Finding finding) {
  static final String TOO_LITTLE_DATA = "Too little data";

  /** Detectors compare several samples, so a shorter run is silent whether or not it is sound. */
  static final double SHORTEST_JUDGED_SECONDS = 5;

  /** Below this a job is worth a look even when nothing is at fault. */
  private static final double POOR_EFFICIENCY = 0.5;

  /** The share of a job's time from which its suspension is the first thing to say. */
  private static final double NOTABLE_SUSPENSION = 0.05;

  public static Verdict of(JobReport report) {
    boolean live = RunStates.isLive(report.getState());
    Finding worst =
        report.getFindings().stream()
            .filter(finding -> !live || FindingText.isOpen(finding))
            .min(FindingText.WORST_FIRST)
            .orElse(null);
    if (report.getState() == RunState.FAILED) {
      return new Verdict(Tone.CRITICAL, "Failed", failure(report), null);
    } else if (report.getState() == RunState.LOST) {
      return unsure(
          "Nothing has been heard of this job since %s, so it is not known how it ended."
              .formatted(Wording.moment(report.getUpdatedAt())));
    } else if (report.getSuspended()) {
      String reason = "Every rank is stopped or frozen, as by the scheduler or a debugger.";
      return new Verdict(Tone.INFO, "Suspended", reason, null);
    } else if (worst != null) {
      String answer = live && worst.getKind() == FindingKind.STALL ? "Stuck" : "Held back";
      return new Verdict(Tone.of(worst.getSeverity()), answer, worst.getSummary(), worst);
    }
    String doubt = doubt(report);
    return doubt == null ? faultless(report) : unsure(doubt);
  }

  public String sentence() {
    return answer + ": " + reason;
  }

  private static Verdict unsure(String reason) {
    return new Verdict(Tone.UNSURE, TOO_LITTLE_DATA, reason, null);
  }

  private static String failure(JobReport report) {
    Integer status = report.getExitStatus();
    List<String> missing = report.getStartup().getMissingHosts();
    String ended = "The job ended after " + Units.seconds(report.getWallSeconds());
    String how =
        status != null && status != 0
            ? " with exit status " + status
            : " without all its ranks reaching MPI_Finalize";
    return missing.isEmpty()
        ? ended + how + "."
        : ended + how + ", and its launch never reached " + Units.list(missing) + ".";
  }

  /** Why the lack of a finding proves nothing, or null when it does. */
  private static @Nullable String doubt(JobReport report) {
    String age = Units.seconds(report.getWallSeconds());
    if (!report.getSilentHosts().isEmpty()) {
      return "Nothing is being heard from %s, so the job cannot be judged."
          .formatted(Units.list(report.getSilentHosts()));
    } else if (report.getState() == RunState.LAUNCHING) {
      return "The job is still starting, " + age + " after its launch.";
    } else if (report.getEfficiency().getParallel() == null) {
      return nothingRecorded(report);
    } else if (secondsAfterStartup(report) < SHORTEST_JUDGED_SECONDS) {
      return RunStates.isLive(report.getState())
          ? "The job has run for only " + age + ", too short a time for most faults to show."
          : "The job finished in " + age + ", too short a time for most faults to show.";
    }
    return null;
  }

  private static String nothingRecorded(JobReport report) {
    if (!report.getUnrecorded().isEmpty()) {
      return report.getUnrecorded().get(0).getText();
    }
    Double launch = report.getStartup().getLaunchSeconds();
    String started = launch == null ? "" : "The job started in " + Units.seconds(launch) + ". ";
    return started + "No MPI activity was recorded, so only its launch can be judged.";
  }

  private static double secondsAfterStartup(JobReport report) {
    return report.getWallSeconds()
        - Objects.requireNonNullElse(report.getStartup().getLaunchSeconds(), 0.0)
        - Objects.requireNonNullElse(report.getStartup().getInitSeconds(), 0.0);
  }

  private static Verdict faultless(JobReport report) {
    double parallel = Objects.requireNonNull(report.getEfficiency().getParallel());
    boolean live = RunStates.isLive(report.getState());
    String nothing = live ? "Nothing is holding this job back" : "Nothing held this job back";
    String computing = Units.percent(parallel) + " of their time computing";
    String spend = live ? "spend" : "spent";
    CoreHours hours = report.getCoreHours();
    if (hours.getSuspended() >= NOTABLE_SUSPENSION * hours.getUsed() && hours.getUsed() > 0) {
      String reason =
          "No rank, node or link stands out, but the job was suspended for %s of its %s.";
      return new Verdict(
          Tone.INFO,
          "No fault found",
          reason.formatted(
              Cell.seconds(TimeSpent.SUSPENDED.secondsPerCore(report)).text(),
              Units.seconds(report.getWallSeconds())),
          null);
    } else if (parallel < POOR_EFFICIENCY) {
      String reason = "No rank, node or link stands out, but the ranks %s only %s.";
      return new Verdict(Tone.INFO, "No fault found", reason.formatted(spend, computing), null);
    } else if (!report.getUnrecorded().isEmpty()) {
      String reason = "Nothing stands out in what was recorded, but part of this job was not.";
      return new Verdict(Tone.UNSURE, "No fault found", reason, null);
    }
    String now = report.getFindings().isEmpty() ? "" : " any more";
    return new Verdict(
        Tone.GOOD,
        "Healthy",
        "%s%s, and its ranks %s %s.".formatted(nothing, now, spend, computing),
        null);
  }
}
