package org.laggard.report.content;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.laggard.report.api.Job;
import org.laggard.report.api.JobFilter;
import org.laggard.report.api.JobSummary;
import org.laggard.report.api.Parameters;
import org.laggard.report.api.Queries;
import org.laggard.schemas.RunState;
import org.laggard.schemas.Units;

/**
 * The runs of one batch job.
 *
 * @param worstFirst not all, where there are very many
 * @param lead the one that speaks for the job: the last if it failed, and else the worst
 */
public record Steps(List<JobSummary> worstFirst, int count, Job lead) {
  private static final int MOST_READ = 200;

  /** Empty if the user has no run under this id. */
  public static Optional<Steps> of(Queries queries, String id, String user) {
    JobFilter filter =
        Parameters.jobFilter(Map.of("job", id, "user", user, "limit", Integer.toString(MOST_READ)));
    List<JobSummary> runs = queries.jobs(filter);
    return queries
        .jobs(
            Parameters.jobFilter(Map.of("job", id, "user", user, "order", "newest", "limit", "1")))
        .stream()
        .filter(last -> last.state() != RunState.FINISHED)
        .findFirst()
        .or(() -> runs.stream().findFirst())
        .flatMap(run -> queries.job(run.runId(), 0))
        .map(lead -> new Steps(runs, queries.countJobs(filter), lead));
  }

  public Verdict verdict() {
    return new JobText(lead, lead.perRank(), JobText.USUAL_ROWS).verdict();
  }

  /** Null where no rank was recorded. */
  public @Nullable String cost() {
    double used = worstFirst.stream().mapToDouble(JobSummary::coreHoursUsed).sum();
    double lost = worstFirst.stream().mapToDouble(JobSummary::coreHoursLost).sum();
    String which =
        count == 1
            ? "It"
            : count > worstFirst.size()
                ? "The worst " + worstFirst.size() + " of its " + Units.count(count, "run")
                : "Its " + Units.count(count, "run");
    return used > 0
        ? "%s used %s, of which %s went to other things than computing."
            .formatted(which, Units.coreTime(used), Units.percent(lost / used))
        : null;
  }

  public Section section() {
    var section = new Section("Steps");
    Optional.ofNullable(cost()).ifPresent(section::say);
    return section.show(
        JobList.table(
            worstFirst.stream().sorted(Comparator.comparing(JobSummary::startedAt)).toList()));
  }
}
