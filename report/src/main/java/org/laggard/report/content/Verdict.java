package org.laggard.report.content;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.CoreHours;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RunState;
import org.laggard.schemas.RunStates;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Units;

/**
 * A job in a sentence or two. Failed, held back, too little data and healthy are different answers,
 * and a job is only called healthy when enough of it was seen and nothing but computing took much
 * of it.
 *
 * @param answer the gist, in a word or three
 * @param finding the finding whose summary begins the reason, if one does
 * @param advice about what the reason says besides that finding
 */
public record Verdict(
    Tone tone, String answer, String reason, @Nullable Finding finding, @Nullable String advice) {
  static final String TOO_LITTLE_DATA = "Too little data";

  /** Detectors compare several samples, so a shorter run is silent whether or not it is sound. */
  static final double SHORTEST_JUDGED_SECONDS = 5;

  /** Below this a job is worth a look even when nothing is at fault. */
  private static final double POOR_EFFICIENCY = 0.5;

  public Verdict(Tone tone, String answer, String reason, @Nullable Finding finding) {
    this(tone, answer, reason, finding, null);
  }

  public static Verdict of(JobReport report) {
    List<String> overheads = Overheads.clauses(report);
    Verdict verdict =
        trouble(report)
            .map(
                found ->
                    found.finding != null && outputMattersMore(report, found.finding)
                        ? heldBackByOutput(found.tone, overheads)
                        : found.followedBy(overheads))
            .orElseGet(() -> faultless(report, overheads));
    return Output.ifHeavy(report).isEmpty()
        ? verdict
        : new Verdict(
            verdict.tone,
            verdict.answer,
            verdict.reason,
            verdict.finding,
            Output.advice(report.getSoftware()));
  }

  /** A fault that still goes on has not cost all that it will. */
  private static boolean outputMattersMore(JobReport report, Finding finding) {
    Double costCoreHours = finding.getCoreHoursLost();
    double outputShare = Objects.requireNonNullElse(report.getOutputShare(), 0.0);
    return report.getEfficiency().getParallel() != null
        && outputShare > Overheads.LARGE_SHARE
        && (!FindingText.isOpen(finding) || finding.getSeverity() == Severity.INFO)
        && costCoreHours != null
        && costCoreHours < outputShare * report.getCoreHours().getUsed();
  }

  private static Verdict heldBackByOutput(Tone tone, List<String> overheads) {
    return new Verdict(tone, "Held back", Wording.capitalised(overheads.get(0)) + ".", null)
        .followedBy(overheads.subList(1, overheads.size()));
  }

  private static Optional<Verdict> trouble(JobReport report) {
    boolean live = RunStates.isLive(report.getState());
    Finding worst =
        report.getFindings().stream()
            .filter(finding -> !live || FindingText.isOpen(finding))
            .min(FindingText.WORST_FIRST)
            .orElse(null);
    if (report.getState() == RunState.FAILED
        || (report.getState() == RunState.LOST && Ending.isKnown(report))) {
      return Optional.of(Ending.of(report));
    } else if (report.getState() == RunState.LOST) {
      return Optional.of(
          unsure(
              "Nothing has been heard of this job since %s, so it is not known how it ended."
                  .formatted(Wording.moment(report.getUpdatedAt()))));
    } else if (report.getSuspended()) {
      String reason = "Every rank is stopped or frozen, as by the scheduler or a debugger.";
      return Optional.of(new Verdict(Tone.INFO, "Suspended", reason, null));
    } else if (worst != null) {
      String answer = live && worst.getKind() == FindingKind.STALL ? "Stuck" : "Held back";
      return Optional.of(
          new Verdict(
              Tone.of(worst.getSeverity()), answer, new FindingText(worst).summary(), worst));
    }
    return Optional.ofNullable(doubt(report)).map(Verdict::unsure);
  }

  public String sentence() {
    return answer + ": " + reason;
  }

  Verdict followedBy(List<String> clauses) {
    var longer = new StringBuilder(reason);
    clauses.forEach(clause -> longer.append(' ').append(Wording.capitalised(clause)).append('.'));
    return new Verdict(tone, answer, longer.toString(), finding, advice);
  }

  private static Verdict unsure(String reason) {
    return new Verdict(Tone.UNSURE, TOO_LITTLE_DATA, reason, null);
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

  public static double secondsAfterStartup(JobReport report) {
    return report.getWallSeconds()
        - Objects.requireNonNullElse(report.getStartup().getLaunchSeconds(), 0.0)
        - Objects.requireNonNullElse(report.getStartup().getInitSeconds(), 0.0);
  }

  private static Verdict faultless(JobReport report, List<String> overheads) {
    boolean live = RunStates.isLive(report.getState());
    CoreHours hours = report.getCoreHours();
    String computing =
        "%s of their time %s"
            .formatted(
                Overheads.share(TimeSpent.USEFUL, hours),
                HiddenWait.isLarge(report) ? HiddenWait.OUTSIDE_MPI : "computing");
    String spend = live ? "spend" : "spent";
    String now = report.getFindings().isEmpty() ? "" : " any more";
    String nothingBut = "Nothing is seen to be at fault" + now + ", but ";
    boolean partial = !report.getUnrecorded().isEmpty();
    if (Output.ifHeavy(report).filter(Output::holdsTheJobBack).isPresent()) {
      return heldBackByOutput(Tone.INFO, overheads);
    }
    List<String> doubts = new ArrayList<>(overheads);
    if (doubts.isEmpty() && hours.getUseful() < POOR_EFFICIENCY * hours.getUsed()) {
      doubts.add("the ranks %s only %s".formatted(spend, computing));
    }
    if (!doubts.isEmpty()) {
      if (partial) {
        doubts.add("part of this job was not recorded");
      }
      return new Verdict(Tone.INFO, "No fault found", nothingBut + doubts.remove(0) + ".", null)
          .followedBy(doubts);
    } else if (partial) {
      String reason = "Nothing stands out in what was recorded, but part of this job was not.";
      return new Verdict(Tone.UNSURE, "No fault found", reason, null);
    }
    String nothing = live ? "Nothing is holding this job back" : "Nothing held this job back";
    return new Verdict(
        Tone.GOOD,
        "Healthy",
        "%s%s, and its ranks %s %s.".formatted(nothing, now, spend, computing),
        null);
  }
}
