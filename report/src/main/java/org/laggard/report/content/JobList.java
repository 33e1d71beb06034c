package org.laggard.report.content;

import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.laggard.report.api.JobFilter;
import org.laggard.report.api.JobSummary;
import org.laggard.schemas.CoreHours;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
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

  private JobList() {}

  public static Table table(List<JobSummary> jobs) {
    return table(jobs, null);
  }

  /** A row shows its finding of the kind that was {@code sought}, and else its worst. */
  public static Table table(List<JobSummary> jobs, @Nullable FindingKind sought) {
    return table(jobs, sought, job -> Links.job(job.runId()));
  }

  public static Table table(
      List<JobSummary> jobs, @Nullable FindingKind sought, Function<JobSummary, String> link) {
    var names = new ShortNames(jobs.stream().map(JobSummary::job).toList());
    Table table = new Table().text("Job", "Id", "Run", "User", "State", "Started");
    table.number("Time", "Ranks", "Efficiency", "Not computing").prose("Verdict");
    for (JobSummary job : jobs) {
      Integer ranks = job.ranks();
      CoreHours hours = job.coreHours();
      boolean measured = hours == null || !HiddenWait.isLarge(job.findings(), hours);
      table.row(
          Cell.of(names.of(job.job())).linked(link.apply(job)),
          job.schedulerId() == null ? null : ShortNames.alone(job.schedulerId()),
          shortId(job.runId()),
          ShortNames.alone(job.user()),
          Wording.words(job.state()),
          STARTED.format(job.startedAt().atZone(ZoneId.systemDefault())),
          Units.seconds(job.wallSeconds()),
          ranks == null ? null : Units.count(ranks),
          Cell.share(measured ? job.efficiency().getParallel() : null),
          measured && job.coreHoursUsed() > 0 ? Units.briefCoreTime(job.coreHoursLost()) : null,
          verdict(job, sought));
    }
    return table.withoutUnknownColumns();
  }

  /** "37 jobs". Counting stops somewhere. */
  public static String count(int jobs) {
    return Units.count(jobs, "job") + (jobs < JobFilter.MAX_LIMIT ? "" : " or more");
  }

  static String shortId(String runId) {
    return runId.substring(0, Math.min(runId.length(), RUN_ID_SHOWN));
  }

  /** A row knows too little to call a job healthy; that is for its report. */
  private static Cell verdict(JobSummary job, @Nullable FindingKind sought) {
    if (!job.findings().isEmpty()) {
      return finding(
          job,
          job.findings().stream()
              .filter(finding -> finding.getKind() == sought)
              .findFirst()
              .orElse(job.findings().get(0)));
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

  private static Cell finding(JobSummary job, Finding shown) {
    FindingText text = new FindingText(shown);
    boolean over = RunStates.isLive(job.state()) && !FindingText.isOpen(shown);
    int others = job.findings().size() - 1;
    return Cell.of(
            (over ? "Earlier, " : "")
                + text.headline()
                + (others == 0 ? "" : " (" + Units.count(others, "more finding") + ")"))
        .toned(over ? Tone.PLAIN : text.tone());
  }
}
