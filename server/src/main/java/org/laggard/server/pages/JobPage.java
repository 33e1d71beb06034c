package org.laggard.server.pages;

import io.javalin.http.NotFoundResponse;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.laggard.report.api.Job;
import org.laggard.report.api.JobSummary;
import org.laggard.report.api.Owners;
import org.laggard.report.api.Parameters;
import org.laggard.report.api.Queries;
import org.laggard.report.content.Cell;
import org.laggard.report.content.HiddenWait;
import org.laggard.report.content.JobText;
import org.laggard.report.content.Links;
import org.laggard.report.content.RankText;
import org.laggard.report.content.TimeSpent;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.Units;

/**
 * One run: the verdict, then the heat map, the launch and the tables.
 *
 * @param heat null until ranks have been heard from
 * @param newer the same user's latest run of this name, unless that is this one
 */
public record JobPage(
    Frame frame,
    Map<String, String> query,
    JobReport report,
    JobText text,
    @Nullable HeatChart heat,
    LaunchChart launch,
    @Nullable JobSummary newer) {
  /**
   * Ranks read for the table of extremes; past this a page would be slow, and zooming gets there.
   */
  private static final int MOST_RANKS_READ = 16 * Queries.RANKS_PER_PAGE;

  private static final int HIGHEST_RANK = 999_999_999;
  private static final int ROWS_WHEN_ALL = Queries.RANKS_PER_PAGE;

  /** The page as one file that loads nothing, to attach to a ticket. */
  public static String standalone(Queries queries, Job job, Instant now) {
    return Html.render("job", of(Frame.ofFile(now), queries, job, Map.of("rows", "all")));
  }

  public static JobPage of(Pages.Visit visit) {
    Job job = find(visit.queries(), visit.name(), firstRank(visit.query()));
    return of(visit.frame(), visit.queries(), job, visit.query());
  }

  static Job find(Queries queries, String reference, int firstRank) {
    String unknown =
        "No job is known as \"%s\". A new one appears within seconds; an old one may have expired.";
    return queries
        .job(reference, firstRank)
        .orElseThrow(() -> new NotFoundResponse(unknown.formatted(reference)));
  }

  private static JobPage of(Frame frame, Queries queries, Job job, Map<String, String> query) {
    JobReport report = job.report();
    int first = firstRank(query);
    int last = Parameters.number(query, "lastRank", HIGHEST_RANK, first, HIGHEST_RANK);
    List<Job.Rank> ranks =
        RankText.fetch(queries, job, Math.min(last, first + MOST_RANKS_READ - 1)).stream()
            .filter(rank -> rank.rank() <= last)
            .toList();
    HeatChart heat =
        queries
            .heatMap(report.getRunId(), first, last, HeatChart.MOST_ROWS)
            .filter(map -> map.columns() > 0 && !map.rows().isEmpty())
            .map(map -> new HeatChart(map, report))
            .orElse(null);
    int rows = "all".equals(query.get("rows")) ? ROWS_WHEN_ALL : JobText.USUAL_ROWS;
    return new JobPage(
        frame,
        query,
        report,
        new JobText(job, ranks, rows),
        heat,
        new LaunchChart(report),
        frame.served() ? newer(queries, report) : null);
  }

  private static @Nullable JobSummary newer(Queries queries, JobReport report) {
    var latest =
        Map.of(
            "job",
            report.getJob(),
            "user",
            Owners.name(report.getIdentity()),
            "order",
            "newest",
            "limit",
            "1");
    return queries.jobs(Parameters.jobFilter(latest)).stream()
        .filter(run -> run.startedAt().isAfter(report.getStartedAt()))
        .findFirst()
        .orElse(null);
  }

  private static int firstRank(Map<String, String> query) {
    return Parameters.number(query, "firstRank", 0, 0, HIGHEST_RANK);
  }

  public String link() {
    return Links.job(report.getRunId());
  }

  public boolean zoomed() {
    return query.containsKey("firstRank") || query.containsKey("lastRank");
  }

  public List<Tile> tiles() {
    double used = report.getCoreHours().getUsed();
    if (report.getEfficiency().getParallel() == null) {
      return List.of();
    }
    Tile runTime =
        new Tile(
            "Run time",
            Units.seconds(report.getWallSeconds()),
            "on " + Units.count(report.getCores(), "core"));
    if (HiddenWait.isLarge(report)) {
      return List.of(runTime);
    }
    return List.of(
        new Tile(
            "Efficiency",
            Cell.share(report.getEfficiency().getParallel()).text(),
            "time outside MPI, after start-up"),
        new Tile(
            "Load balance",
            Cell.share(report.getEfficiency().getLoadBalance()).text(),
            "average against busiest rank"),
        new Tile(
            "Not computing",
            Units.briefCoreTime(TimeSpent.lost(report.getCoreHours())),
            "of " + Units.briefCoreTime(used) + " used, necessary communication included"),
        runTime);
  }
}
