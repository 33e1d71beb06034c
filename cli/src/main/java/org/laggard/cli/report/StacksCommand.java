package org.laggard.cli.report;

import java.time.Instant;
import java.util.List;
import org.laggard.report.api.Queries;
import org.laggard.report.content.CodeText;
import org.laggard.report.content.Wording;
import org.laggard.report.terminal.Terminal;
import org.laggard.schemas.CodeLack;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RunStates;
import org.laggard.schemas.StackGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "stacks",
    sortOptions = false,
    description = "Shows where a job's ranks were last seen, grouped by stack.")
public final class StacksCommand extends ReadingCommand {
  @Parameters(
      paramLabel = "JOB",
      description = "A run id, a scheduler's id or a name. One used twice means its latest run.")
  private String reference = "";

  @Option(names = "--all", description = "Show every frame that is known.")
  private boolean all;

  record JobStacks(
      String runId,
      String job,
      Instant updatedAt,
      List<StackGroup> stacks,
      List<CodeLack> codeLacks) {}

  @Override
  void print(Queries queries, Terminal terminal) {
    JobReport report = find(queries, reference, 0).report();
    if (RunStates.isLive(report.getState())) {
      warnIfStale(queries);
    }
    if (json) {
      printJson(
          new JobStacks(
              report.getRunId(),
              report.getJob(),
              report.getUpdatedAt(),
              report.getStacks(),
              report.getCodeLacks()));
      return;
    }
    terminal.paragraph(
        "Job %s, as of %s.".formatted(report.getJob(), Wording.moment(report.getUpdatedAt())));
    if (report.getStacks().isEmpty()) {
      terminal.paragraph(
          RunStates.isLive(report.getState())
              ? "No rank has been seen past MPI_Init yet."
              : "It has ended, and left no rank short of its end.");
    }
    terminal.section(CodeText.stacks(report, all));
    report.getCodeLacks().forEach(lack -> aside().paragraph(CodeText.words(lack)));
  }
}
