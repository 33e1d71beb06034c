package org.laggard.report.terminal;

import java.net.URI;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.laggard.report.api.Job;
import org.laggard.report.content.Comparison;
import org.laggard.report.content.Links;
import org.laggard.report.content.SetUp;
import org.laggard.report.content.Steps;
import org.laggard.report.content.Verdict;
import org.laggard.report.content.Wording;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.RunState;
import org.laggard.schemas.Units;

/** What a job's owner is sent, as plain text. */
public final class Letters {
  private static final String LINK = "The report: ";
  private static final int WIDTH = 76;
  private static final int MOST_CHANGES = 3;
  private static final int LONGEST_NAME = 60;

  private Letters() {}

  public static String subject(Job job, Finding finding) {
    return "Job "
        + name(job)
        + (finding.getKind() == FindingKind.STALL ? " is stuck" : " is wasting time");
  }

  public static String warning(Job job, Finding finding, String url) {
    Double lost = finding.getCoreHoursLost();
    return paragraphs(
        subject(job, finding)
            + ". "
            + finding.getSummary()
            + (lost == null ? "" : " That has cost " + Units.coreTime(lost) + " so far."),
        finding.getAdvice(),
        LINK + url,
        "You are told of this once. To be told nothing of a job, start it with LAGGARD_WARNINGS=0.");
  }

  /** {@code earlier} is the run to compare the leading step with. */
  public static String summary(Steps steps, @Nullable Job earlier, URI site) {
    Verdict verdict = steps.verdict();
    String runId = steps.lead().report().getRunId();
    return paragraphs(
        verdict.sentence(),
        steps.cost(),
        verdict.finding() != null ? verdict.finding().getAdvice() : verdict.advice(),
        earlier == null ? null : sinceTheLastRun(earlier, steps.lead()),
        LINK + site + "/" + (steps.count() > 1 ? Links.batch(runId) : Links.job(runId)));
  }

  private static String sinceTheLastRun(Job earlier, Job job) {
    List<SetUp.Change> changes = Comparison.of(earlier, job).changes();
    boolean bothFinished =
        earlier.report().getState() == RunState.FINISHED
            && job.report().getState() == RunState.FINISHED;
    String then =
        "The last run like it, %s, %s after %s%s."
            .formatted(
                name(earlier),
                Wording.words(earlier.report().getState()).replace("lost", "was lost"),
                Units.seconds(earlier.report().getWallSeconds()),
                bothFinished
                    ? ", and this one after " + Units.seconds(job.report().getWallSeconds())
                    : "");
    return changes.isEmpty()
        ? then + " Nothing recorded of the set-up has changed."
        : changes.stream()
            .limit(MOST_CHANGES)
            .map(change -> "%s, from %s to %s".formatted(change.what(), change.a(), change.b()))
            .collect(
                Collectors.joining(
                    "; ",
                    then + " Changed since: ",
                    changes.size() > MOST_CHANGES ? "; and more." : "."));
  }

  private static String name(Job job) {
    String given = job.report().getJob();
    String name = Harmless.text(given.substring(0, Math.min(given.length(), LONGEST_NAME)));
    return job.batch() == null || job.batch().id().equals(given)
        ? name
        : Harmless.text(job.batch().id()) + " (" + name + ")";
  }

  /** Each line is indented, since some mailers obey one that begins with a tilde or a dot. */
  private static String paragraphs(@Nullable String... texts) {
    return Stream.of(texts)
        .filter(Objects::nonNull)
        .map(text -> text.startsWith(LINK) ? List.of(text) : Wrap.lines(Harmless.text(text), WIDTH))
        .map(lines -> lines.stream().map(line -> "  " + line + "\n").collect(Collectors.joining()))
        .collect(Collectors.joining("\n"));
  }
}
