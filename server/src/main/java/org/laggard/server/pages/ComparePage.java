package org.laggard.server.pages;

import io.javalin.http.BadRequestResponse;
import io.javalin.http.NotFoundResponse;
import org.laggard.report.api.Job;
import org.laggard.report.api.JobSummary;
import org.laggard.report.api.Queries;
import org.laggard.report.content.ComparisonText;

/** Run {@code b} beside run {@code a}, or beside the last one like it. */
public record ComparePage(Frame frame, ComparisonText text) {

  public static ComparePage of(Pages.Visit visit) {
    Queries queries = visit.queries();
    String second = visit.query().get("b");
    if (second == null) {
      throw new BadRequestResponse("Name the runs to compare: compare?a=JOB&b=JOB, or b alone.");
    }
    Job b = JobPage.find(queries, second, 0);
    String first = visit.query().get("a");
    if (first == null) {
      String none = "There is no earlier run by the same user and program to compare with.";
      first =
          queries
              .lastComparable(b.report().getRunId())
              .map(JobSummary::runId)
              .orElseThrow(() -> new NotFoundResponse(none));
    }
    return new ComparePage(visit.frame(), new ComparisonText(JobPage.find(queries, first, 0), b));
  }
}
