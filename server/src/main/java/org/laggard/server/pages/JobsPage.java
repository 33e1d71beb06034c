package org.laggard.server.pages;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.laggard.report.api.JobFilter;
import org.laggard.report.api.JobSummary;
import org.laggard.report.api.Parameters;
import org.laggard.report.content.JobList;
import org.laggard.report.content.Section;
import org.laggard.schemas.Units;

/**
 * Runs that match the filters of {@code /api/jobs}, within the last {@code days} unless that is 0.
 */
public record JobsPage(Frame frame, Map<String, String> query, Section jobs, Paging paging) {
  private static final int MOST_DAYS = 10_000;

  public static JobsPage of(Pages.Visit visit) {
    Map<String, String> shown = new HashMap<>(visit.query());
    // A pasted name often brings a space along.
    shown.replaceAll((name, value) -> value.strip());
    shown.values().removeIf(String::isEmpty);
    boolean unfiltered = shown.isEmpty();
    Optional.ofNullable(shown.remove("job")).ifPresent(job -> shown.putIfAbsent("search", job));
    if ("true".equals(shown.remove("ended"))) {
      shown.put("running", "false");
    }
    int days = Parameters.number(shown, "days", unfiltered ? 1 : 0, 0, MOST_DAYS);
    shown.put("days", Integer.toString(days));
    JobFilter filter = filter(shown, days, visit.frame().now());
    List<JobSummary> jobs = visit.queries().jobs(filter);
    var section =
        new Section(filter.order() == JobFilter.Order.NEWEST ? "Newest first" : "Worst first");
    if (jobs.isEmpty()) {
      section.say(
          unfiltered
              ? JobList.NONE_RECENT
              : "No job matches. Try fewer filters, or a longer time.");
    } else {
      List<JobSummary> rows = jobs.stream().limit(Paging.ROWS).toList();
      section.say(
          "%s to %s of %s."
              .formatted(
                  Units.count(filter.offset() + 1L),
                  Units.count((long) filter.offset() + rows.size()),
                  JobList.count(visit.queries().countJobs(filter))));
      section.show(JobList.table(rows, filter.finding()));
    }
    return new JobsPage(
        visit.frame(), shown, section, Paging.of("jobs", shown, jobs.size() > Paging.ROWS));
  }

  /** The form has one field for the state, so here {@code running=false} means ended. */
  private static JobFilter filter(Map<String, String> shown, int days, Instant now) {
    Map<String, String> filter = new HashMap<>(shown);
    filter.put("limit", Integer.toString(Paging.ROWS + 1));
    filter.put("ended", Boolean.toString("false".equals(shown.get("running"))));
    if (days > 0) {
      filter.putIfAbsent("since", now.minus(Duration.ofDays(days)).toString());
    }
    return Parameters.jobFilter(filter);
  }
}
