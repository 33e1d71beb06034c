package org.laggard.cli.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.laggard.report.api.Job;
import org.laggard.report.api.Queries;
import org.laggard.report.content.JobText;
import org.laggard.report.content.LaunchTree;
import org.laggard.report.content.RankText;
import org.laggard.report.content.Section;
import org.laggard.report.content.Verdict;
import org.laggard.report.terminal.Terminal;
import org.laggard.schemas.RunStates;
import org.laggard.schemas.UserError;
import org.laggard.schemas.UserFiles;
import org.laggard.server.pages.JobPage;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "report",
    sortOptions = false,
    description = "Gives the verdict on a running or finished job, the evidence, and what to try.")
public final class ReportCommand extends ReadingCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "JOB",
      description =
          "A run id, a scheduler's id or a name. One used twice means its latest run. By default the Slurm job that this runs in, or else your latest.")
  private @Nullable String reference;

  @Option(
      names = "--wait",
      description = "Wait for the job's last record, as at the end of a batch script.")
  private boolean wait;

  @Option(names = "--all", description = "Show every rank, message size and call.")
  private boolean all;

  @Option(
      names = "--html",
      paramLabel = "FILE",
      description = "Write the job's page as one file that needs no server.")
  private @Nullable Path html;

  @Option(
      names = "--first-rank",
      paramLabel = "N",
      description = "With --json: start perRank, which holds 1,024 ranks, at rank N.")
  private int firstRank;

  @Override
  void print(Queries queries, Terminal terminal) {
    if (firstRank != 0 && (!json || html != null)) {
      throw UserError.usage("--first-rank only goes with --json; --all shows every rank as text.");
    }
    String name = reference != null ? reference : System.getenv("SLURM_JOB_ID");
    String user = System.getProperty("user.name");
    JobChoice choice =
        reference != null
            ? new JobChoice(() -> queries.job(name, firstRank))
            : JobChoice.latestOf(queries, name, user, firstRank);
    Job job =
        (wait ? choice.awaitLastRecord() : choice.finder().get())
            .orElseThrow(
                () ->
                    name != null
                        ? unknown(name)
                        : UserError.failed(
                            "No job of " + user + " is known; name one, or see `laggard jobs`."));
    if (RunStates.isLive(job.report().getState())) {
      warnIfStale(queries);
    }
    if (html != null) {
      write(html, JobPage.standalone(queries, job, Instant.now()));
    }
    if (json) {
      printJson(job);
    } else if (html == null) {
      printText(queries, job, terminal);
    }
  }

  private void printText(Queries queries, Job job, Terminal terminal) {
    int rows = all ? Integer.MAX_VALUE : JobText.USUAL_ROWS;
    JobText text = new JobText(job, RankText.fetch(queries, job, Integer.MAX_VALUE), rows);
    Verdict verdict = text.verdict();
    terminal.headline(verdict.sentence(), verdict.tone());
    if (verdict.advice() != null) {
      terminal.paragraph(verdict.advice());
    }
    terminal.blankLine();
    terminal.paragraph("Job " + job.report().getJob() + ": " + text.outline() + ".");
    if (verdict.finding() != null) {
      terminal.evidence(verdict.finding());
    }
    terminal.findings(text.otherFindings());
    terminal.section(text.gaps());
    text.figures().forEach(terminal::section);
    terminal.section(startup(text, job));
    text.background().forEach(terminal::section);
  }

  private static Section startup(JobText text, Job job) {
    LaunchTree tree = new LaunchTree(job.report().getStartup());
    return tree.lines().size() > 1 ? text.startup().show(tree.table()) : text.startup();
  }

  private void write(Path file, String page) {
    try {
      Files.writeString(file, page);
    } catch (IOException failure) {
      throw UserError.failed("Cannot write " + file + ": " + UserFiles.cause(failure) + ".");
    }
    aside().paragraph("Wrote " + file + ".");
  }
}
