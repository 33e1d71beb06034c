package org.laggard.cli.report;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.laggard.report.api.JobFilter;
import org.laggard.report.api.JobSummary;
import org.laggard.report.api.Parameters;
import org.laggard.report.api.Queries;
import org.laggard.report.content.JobList;
import org.laggard.report.terminal.Harmless;
import org.laggard.report.terminal.Terminal;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.UserError;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "jobs",
    sortOptions = false,
    description = {
      "Lists running and recent jobs, worst first.",
      "Recent is the last 24 hours; with a filter, all of history is searched."
    })
public final class JobsCommand extends ReadingCommand {
  private static final Duration RECENT = Duration.ofHours(24);

  @Option(names = "--job", paramLabel = "NAME", description = "A name or a scheduler's job id.")
  private @Nullable String job;

  @Option(
      names = "--search",
      paramLabel = "TEXT",
      description = "A part of the name, or the start of a run id.")
  private @Nullable String search;

  @Mixin private RunFilters only = new RunFilters();

  @Option(names = "--host", paramLabel = "NAME", description = "Only jobs that ran on this host.")
  private @Nullable String host;

  @Option(
      names = "--finding",
      paramLabel = "KIND",
      description = "Only jobs that have or had a finding of this kind, such as straggler.")
  private @Nullable String finding;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "Running at or after TIME: 2h, 7d, yesterday, 2026-03-01, 2026-03-01T14:30.")
  private @Nullable String since;

  @Option(names = "--until", paramLabel = "TIME", description = "Started before TIME.")
  private @Nullable String until;

  @Option(names = "--running", description = "Only jobs that have not ended.")
  private boolean running;

  @Option(names = "--newest", description = "Newest first, instead of worst first.")
  private boolean newest;

  @Option(names = "--limit", paramLabel = "N", description = "At most N jobs (${DEFAULT-VALUE}).")
  private int limit = JobFilter.DEFAULT_LIMIT;

  @Override
  void print(Queries queries, Terminal terminal) {
    JobFilter filter = filter();
    List<JobSummary> jobs = queries.jobs(filter);
    warnIfStale(queries);
    if (json) {
      printJson(jobs);
    } else if (jobs.isEmpty()) {
      terminal.paragraph(filtered() ? "No job matches." : JobList.NONE_RECENT);
    } else {
      terminal.table(JobList.table(jobs, filter.finding()));
    }
    if (jobs.size() == limit) {
      aside().paragraph("These are the first " + limit + "; --limit shows more.");
    }
  }

  private boolean filtered() {
    return running
        || only.anyGiven()
        || Stream.of(job, search, host, finding, since, until).anyMatch(Objects::nonNull);
  }

  private JobFilter filter() {
    Times times = new Times(Clock.system(ZoneId.systemDefault()));
    Instant start = since == null ? null : times.start("--since", since);
    Instant end = until == null ? null : times.end("--until", until);
    if (start != null && end != null && end.isBefore(start)) {
      throw UserError.usage("--since is later than --until, so no job could match.");
    }
    return new JobFilter(
        job,
        search,
        only.user,
        only.account,
        only.partition,
        only.application,
        host,
        Parameters.symbol(
            "--finding", finding == null ? null : Harmless.text(finding), FindingKind.class),
        filtered() ? start : Instant.now().minus(RECENT),
        end,
        running,
        false,
        newest ? JobFilter.Order.NEWEST : JobFilter.Order.WORST,
        0,
        limit);
  }
}
