package org.laggard.cli.report;

import org.jspecify.annotations.Nullable;
import org.laggard.report.api.Job;
import org.laggard.report.api.JobSummary;
import org.laggard.report.api.Queries;
import org.laggard.report.content.Comparison;
import org.laggard.report.content.ComparisonText;
import org.laggard.report.terminal.Harmless;
import org.laggard.report.terminal.Terminal;
import org.laggard.schemas.UserError;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "compare",
    description = {
      "Sets two runs side by side: where the extra time went, and what changed.",
      "Given one, compares it with the same user's last run that is like it."
    })
public final class CompareCommand extends ReadingCommand {
  @Parameters(index = "0", paramLabel = "A", description = "A run id, a scheduler's id or a name.")
  private String first = "";

  @Parameters(index = "1", arity = "0..1", paramLabel = "B", description = "The other run.")
  private @Nullable String second;

  @Override
  void print(Queries queries, Terminal terminal) {
    Job given = find(queries, first, 0);
    Job a = second == null ? earlier(queries, given) : given;
    Job b = second == null ? given : find(queries, second, 0);
    if (a.report().getRunId().equals(b.report().getRunId())) {
      throw UserError.usage("Both name the same run; give one alone to compare it with its last.");
    }
    if (json) {
      printJson(Comparison.of(a, b));
      return;
    }
    ComparisonText text = new ComparisonText(a, b);
    terminal.heading(text.headline());
    text.sections().forEach(terminal::section);
  }

  private Job earlier(Queries queries, Job job) {
    String none = "\"%s\" has no earlier run by the same user and program; name a second job.";
    JobSummary earlier =
        queries
            .lastComparable(job.report().getRunId())
            .orElseThrow(() -> UserError.failed(none.formatted(Harmless.text(first))));
    return find(queries, earlier.runId(), 0);
  }
}
