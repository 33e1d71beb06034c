package org.laggard.server.pages;

import java.util.Map;
import org.laggard.report.api.Job;
import org.laggard.report.api.JobSummary;
import org.laggard.report.api.Queries;
import org.laggard.report.content.ComparisonText;
import org.laggard.server.http.HttpError;

/** Run {@code b} beside run {@code a}, or beside the last one like it. */
public record ComparePage(Frame frame, ComparisonText text) {

  static ComparePage of(Frame frame, Queries queries, Map<String, String> query) {
    String second = query.get("b");
    if (second == null) {
      throw new HttpError(400, "Name the runs to compare: compare?a=JOB&b=JOB, or b alone.");
    }
    Job b = JobPage.find(queries, second, 0);
    String first = query.get("a");
    if (first == null) {
      String none = "There is no earlier run by the same user and program to compare with.";
      first =
          queries
              .lastComparable(b.report().getRunId())
              .map(JobSummary::runId)
              .orElseThrow(() -> new HttpError(404, none));
    }
    return new ComparePage(frame, new ComparisonText(JobPage.find(queries, first, 0), b));
  }
}
