package org.laggard.report.content;

import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.laggard.report.api.JobSummary;
import org.laggard.schemas.CoreHours;
import org.laggard.schemas.Finding;
import org.laggard.schemas.RunState;
import org.laggard.schemas.RunStates;
import org.laggard.schemas.Units;

/** Runs, one to a row. */
public final class JobList {
  public static final String NONE_RECENT =
      "No job has run in the last 24 hours. Start one with `laggard run -- mpirun -n 4 PROGRAM`.";

  private static final DateTimeFormatter STARTED =
      DateTimeFormatter.ofPattern("MMM dd HH:mm", Locale.ENGLISH);

  /** A server takes the start of a run id for the whole. */
  private static final int RUN_ID_SHOWN = 8;

  private static final int NAME_SHOWN = 32;

  private JobList() {}

  public static Table table(List<JobSummary> jobs) {
    Table table = new Table().text("Job", "Id", "Run", "User", "State", "Started");
    table.number("Time", "Ranks", "Efficiency", "Not computing").prose("Verdict");
    for (JobSummary job : jobs) {
      Integer ranks = job.ranks();
      CoreHours hours = job.coreHours();
      boolean measured = hours == null || !HiddenWait.isLarge(job.findings(), hours);
      table.row(
          Cell.of(shortened(job.job())).linked(Links.job(job.runId())),
          job.schedulerId() == null ? null : shortened(job.schedulerId()),
          shortId(job.runId()),
          shortened(job.user()),
          Wording.words(job.state()),
          STARTED.format(job.startedAt().atZone(ZoneId.systemDefault())),
          Units.seconds(job.wallSeconds()),
          ranks == null ? null : Units.count(ranks),
          Cell.share(measured ? job.efficiency().getParallel() : null),
          measured && job.coreHoursUsed() > 0 ? Units.briefCoreTime(job.coreHoursLost()) : null,
          verdict(job));
    }
    return table.withoutUnknownColumns();
  }

  static String shortId(String runId) {
    return runId.substring(0, Math.min(runId.length(), RUN_ID_SHOWN));
  }

  /** One very long name must not push every row's figures off the screen. */
  static String shortened(String name) {
    return name.codePointCount(0, name.length()) <= NAME_SHOWN
        ? name
        : name.substring(0, name.offsetByCodePoints(0, NAME_SHOWN - 1)) + "…";
  }

  /** A row knows too little to call a job healthy; that is for its report. */
  private static Cell verdict(JobSummary job) {
    if (!job.findings().isEmpty()) {
      return worstFinding(job);
    } else if (job.state() == RunState.FAILED) {
      return Cell.of("Failed").toned(Tone.CRITICAL);
    }
    boolean judged =
        job.state() != RunState.LOST
            && job.efficiency().getParallel() != null
            && job.wallSeconds() >= Verdict.SHORTEST_JUDGED_SECONDS;
    return judged ? noFinding(job) : Cell.of(Verdict.TOO_LITTLE_DATA).toned(Tone.UNSURE);
  }

  private static Cell noFinding(JobSummary job) {
    List<String> overheads = new ArrayList<>();
    CoreHours hours = job.coreHours();
    if (hours != null) {
      Overheads.largeParts(hours)
          .forEach(
              part -> overheads.add(Overheads.share(part, hours) + " " + Overheads.words(part)));
      Output.ifHeavy(job.writtenBytes(), job.ranks(), job.wallSeconds(), hours)
          .ifPresent(output -> overheads.add(Units.bytes(output.bytes()) + " written"));
    }
    return overheads.isEmpty()
        ? Cell.of("No finding").toned(Tone.GOOD)
        : Cell.of("No finding, but " + Units.list(overheads)).toned(Tone.INFO);
  }

  private static Cell worstFinding(JobSummary job) {
    Finding worst = job.findings().get(0);
    FindingText text = new FindingText(worst);
    boolean over = RunStates.isLive(job.state()) && !FindingText.isOpen(worst);
    int others = job.findings().size() - 1;
    return Cell.of(
            (over ? "Earlier, " : "")
                + text.headline()
                + (others == 0 ? "" : " (" + Units.count(others, "more finding") + ")"))
        .toned(over ? Tone.PLAIN : text.tone());
  }
}
