package org.laggard.server.pages;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.laggard.report.api.JobSummary;
import org.laggard.report.api.Parameters;
import org.laggard.report.content.JobList;
import org.laggard.report.content.Section;

/**
 * Runs that match the filters of {@code /api/jobs}, within the last {@code days} unless that is 0.
 */
public record JobsPage(Frame frame, Map<String, String> query, Section jobs, Paging paging) {
  private static final int MOST_DAYS = 10_000;

  public static JobsPage of(Pages.Visit visit) {
    Map<String, String> query = visit.query();
    int days = Parameters.number(query, "days", query.isEmpty() ? 1 : 0, 0, MOST_DAYS);
    Map<String, String> shown = new HashMap<>(query);
    shown.put("days", Integer.toString(days));

    Map<String, String> filter = new HashMap<>(query);
    filter.remove("days");
    filter.put("limit", Integer.toString(Paging.ROWS + 1));
    if (days > 0) {
      filter.putIfAbsent("since", visit.frame().now().minus(Duration.ofDays(days)).toString());
    }
    List<JobSummary> jobs = visit.queries().jobs(Parameters.jobFilter(filter));

    Section section =
        new Section("newest".equals(query.get("order")) ? "Newest first" : "Worst first");
    section.show(JobList.table(jobs.stream().limit(Paging.ROWS).toList()));
    if (jobs.isEmpty()) {
      section.say(
          query.isEmpty()
              ? JobList.NONE_RECENT
              : "No job matches. Names must be given exactly; try fewer filters or a longer time.");
    }
    return new JobsPage(
        visit.frame(), shown, section, Paging.of("jobs", shown, jobs.size() > Paging.ROWS));
  }
}
