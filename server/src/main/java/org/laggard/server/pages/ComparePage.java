package org.laggard.server.pages;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.laggard.report.api.Job;
import org.laggard.report.api.JobSummary;
import org.laggard.report.api.Owners;
import org.laggard.report.api.Parameters;
import org.laggard.report.api.Queries;
import org.laggard.report.content.ComparisonText;
import org.laggard.report.content.JobList;
import org.laggard.report.content.Links;
import org.laggard.report.content.Section;

/**
 * Run {@code b} beside run {@code a}, or beside the last one like it; and runs to choose from.
 *
 * @param text null until there are two runs
 */
public record ComparePage(
    Frame frame,
    Map<String, String> query,
    String headline,
    @Nullable ComparisonText text,
    Section choices) {
  private static final int CHOICES = 20;

  public static ComparePage of(Pages.Visit visit) {
    Queries queries = visit.queries();
    Map<String, String> given = new HashMap<>(visit.query());
    given.replaceAll((name, value) -> value.strip());
    String second = given.containsKey("b") ? given.get("b") : given.remove("a");
    if (second == null) {
      return new ComparePage(
          visit.frame(),
          given,
          "Name two runs, or choose the first of them below.",
          null,
          choices(queries, "Choose a run", Map.of(), null));
    }
    given.put("b", second);
    Job b = JobPage.find(queries, second, 0);
    String runId = b.report().getRunId();
    Section choices =
        choices(
            queries,
            "Choose the run to set beside it",
            Map.of("user", Owners.name(b.report().getIdentity())),
            runId);
    Optional<Job> a =
        Optional.ofNullable(given.get("a"))
            .or(() -> queries.lastComparable(runId).map(JobSummary::runId))
            .map(first -> JobPage.find(queries, first, 0));
    if (a.isEmpty() || a.get().report().getRunId().equals(runId)) {
      String why =
          a.isEmpty() ? "This is its user's first run of this program." : "Both name the same run.";
      return new ComparePage(
          visit.frame(), given, why + " Name another run to compare it with.", null, choices);
    }
    var text = new ComparisonText(a.get(), b);
    return new ComparePage(visit.frame(), given, text.headline(), text, choices);
  }

  /** Each leads to its comparison with run {@code b}, or if there is none yet, becomes that. */
  private static Section choices(
      Queries queries, String title, Map<String, String> which, @Nullable String b) {
    Map<String, String> latest = new HashMap<>(which);
    latest.putAll(Map.of("order", "newest", "limit", Integer.toString(CHOICES)));
    List<JobSummary> runs =
        queries.jobs(Parameters.jobFilter(latest)).stream()
            .filter(run -> !run.runId().equals(b))
            .toList();
    String start = b == null ? "compare?b=" : "compare?b=" + Links.encode(b) + "&a=";
    return new Section(title)
        .show(JobList.table(runs, null, run -> start + Links.encode(run.runId())));
  }
}
