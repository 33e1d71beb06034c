package org.laggard.server.routes;

import static io.javalin.http.HandlerType.GET;
import static io.javalin.http.HandlerType.POST;
import static io.javalin.http.HandlerType.PUT;

import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.Handler;
import io.javalin.http.HandlerType;
import io.javalin.http.MethodNotAllowedResponse;
import io.javalin.http.NotFoundResponse;
import io.javalin.http.ServiceUnavailableResponse;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.laggard.alerts.metrics.Exporter;
import org.laggard.report.api.Capacity;
import org.laggard.report.api.HeatMap;
import org.laggard.report.api.Job;
import org.laggard.report.api.JobSummary;
import org.laggard.report.api.NodeCheck;
import org.laggard.report.api.NodeHistory;
import org.laggard.report.api.Operations;
import org.laggard.report.api.Parameters;
import org.laggard.report.api.Queries;
import org.laggard.report.api.Share;
import org.laggard.report.api.Site;
import org.laggard.report.csv.CapacityCsv;
import org.laggard.server.http.Http;
import org.laggard.server.http.Route;
import org.laggard.server.pages.BatchPage;
import org.laggard.server.pages.CapacityPage;
import org.laggard.server.pages.ClusterPage;
import org.laggard.server.pages.ComparePage;
import org.laggard.server.pages.JobPage;
import org.laggard.server.pages.JobsPage;
import org.laggard.server.pages.NodePage;
import org.laggard.server.pages.NodesPage;
import org.laggard.server.pages.Pages;

/**
 * All that the server answers.
 *
 * @param queriesOf the only way to the ledger, so that no route can show more than its caller's
 *     share
 * @param operationsBy is told who makes the change
 * @param metrics gives the text for one scraper, named by its address and program
 */
public record Routes(
    Function<Share, Queries> queriesOf,
    Function<String, Operations> operationsBy,
    UnaryOperator<String> metrics,
    Supplier<Optional<String>> whyNotReady,
    Site site,
    Clock clock) {
  private static final String NO_JOB = "No job goes by '%s'.";
  private static final String CSV = "text/csv; charset=utf-8";
  private static final String PLAIN_TEXT = "text/plain; charset=utf-8";

  public List<Route> table() {
    Pages pages = pages();
    return List.of(
        get("/api/cluster", json(request -> queries(request).cluster())),
        get(
            "/api/jobs",
            json(request -> queries(request).jobs(Parameters.jobFilter(Http.query(request))))),
        get(
            "/api/job-count",
            json(request -> queries(request).countJobs(Parameters.jobFilter(Http.query(request))))),
        get("/api/jobs/{name}", json(this::job)),
        get("/api/jobs/{name}/heatmap", json(this::heatMap)),
        get("/api/jobs/{name}/comparable", json(this::comparable)),
        get("/api/findings", json(request -> queries(request).openFindings())),
        get("/api/nodes", json(request -> queries(request).nodes())),
        get("/api/nodes/{name}", json(this::node)),
        get(
            "/api/nodes/{name}/changes",
            json(request -> queries(request).nodeChanges(name(request)))),
        get("/api/nodes/{name}/check", json(this::check)),
        get("/api/site", json(request -> site)),
        get("/api/capacity", json(this::capacity)),
        get(
            "/api/capacity/groups.csv",
            request -> Http.text(request, CSV, CapacityCsv.groups(capacity(request)))),
        get(
            "/api/capacity/days.csv",
            request -> Http.text(request, CSV, CapacityCsv.days(capacity(request)))),
        change(
            POST,
            "/api/nodes/{name}/clear",
            (request, body) -> operations(request).clear(name(request))),
        change(
            POST,
            "/api/nodes/{name}/retire",
            (request, body) -> operations(request).retire(name(request))),
        change(PUT, "/api/drained", (request, body) -> operations(request).setDrained(body)),
        get("/metrics", this::scrape),
        get("/healthy", request -> Http.text(request, PLAIN_TEXT, "Alive.\n")),
        get("/ready", this::ready),
        get("/", pages.of("cluster", ClusterPage::of)),
        get("/jobs", pages.of("jobs", JobsPage::of)),
        get("/jobs/{name}", pages.of("job", JobPage::of)),
        get("/batches/{name}", pages.of("batch", BatchPage::of)),
        get("/compare", pages.of("compare", ComparePage::of)),
        get("/nodes", pages.of("nodes", NodesPage::of)),
        get("/nodes/{name}", pages.of("node", NodePage::of)),
        get("/capacity", pages.of("capacity", CapacityPage::of)),
        get("/runbooks", pages::runbooks),
        get("/runbooks/{name}", pages::runbook),
        get("/assets/{name}", pages::asset));
  }

  /** Answers a request that the table has no route for. */
  public void noRoute(Context request) {
    if (!Http.onlyReads(request)) {
      throw new MethodNotAllowedResponse(
          Http.isApi(request)
              ? "This path does not take that method."
              : "This path takes only GET.");
    }
    if (Http.isApi(request)) {
      throw new NotFoundResponse("There is nothing to GET at this path.");
    }
    throw new NotFoundResponse(Pages.NO_PAGE);
  }

  /** For a refusal or a failure, whose status has been set. */
  public void errorPage(Context request, String sentence) {
    pages().error(request, sentence);
  }

  private Pages pages() {
    return new Pages(this::queries, clock);
  }

  private Queries queries(Context request) {
    return queriesOf.apply(Http.caller(request).share());
  }

  private Operations operations(Context request) {
    String user = Objects.requireNonNullElse(Http.caller(request).user(), "the operator's token");
    return operationsBy.apply(user + ", from " + request.req().getRemoteAddr());
  }

  private static Route get(String path, Handler handler) {
    return new Route(GET, path, handler);
  }

  private static Route change(HandlerType method, String path, BiConsumer<Context, String> action) {
    return new Route(
        method,
        path,
        request -> {
          Http.json(request, Map.of());
          Http.withBody(request, body -> action.accept(request, body));
        });
  }

  private static Handler json(Function<Context, Object> answer) {
    return request -> Http.json(request, answer.apply(request));
  }

  private Job job(Context request) {
    return found(request, queries(request).job(name(request), firstRank(request)), NO_JOB);
  }

  private HeatMap heatMap(Context request) {
    Map<String, String> query = Http.query(request);
    int last = Parameters.number(query, "lastRank", Integer.MAX_VALUE, 0, Integer.MAX_VALUE);
    int rows = Parameters.number(query, "rows", HeatMap.DEFAULT_ROWS, 1, HeatMap.MAX_ROWS);
    return found(
        request, queries(request).heatMap(name(request), firstRank(request), last, rows), NO_JOB);
  }

  private JobSummary comparable(Context request) {
    return found(
        request, queries(request).lastComparable(name(request)), "No earlier run is like '%s'.");
  }

  private NodeHistory node(Context request) {
    return found(request, queries(request).node(name(request)), "No host '%s' has been heard.");
  }

  private NodeCheck check(Context request) {
    if (!Http.caller(request).share().isEverything()) {
      throw new ForbiddenResponse("Only root and staff may check a host.");
    }
    Optional<String> problem = whyNotReady.get();
    if (problem.isPresent()) {
      throw new ServiceUnavailableResponse(problem.get());
    }
    return NodeCheck.of(name(request), queries(request).openFindings(), site.drainLimit());
  }

  private Capacity capacity(Context request) {
    LocalDate today = LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC);
    return queries(request).capacity(Parameters.capacityQuery(Http.query(request), today));
  }

  private void scrape(Context request) {
    String scraper = request.req().getRemoteAddr() + " " + request.userAgent();
    Http.text(request, Exporter.CONTENT_TYPE, metrics.apply(scraper));
  }

  private void ready(Context request) {
    Optional<String> why = whyNotReady.get();
    Http.text(request.status(why.isEmpty() ? 200 : 503), PLAIN_TEXT, why.orElse("Ready.") + "\n");
  }

  private static String name(Context request) {
    return request.pathParam("name");
  }

  private static int firstRank(Context request) {
    return Parameters.number(Http.query(request), "firstRank", 0, 0, Integer.MAX_VALUE);
  }

  private static <T> T found(Context request, Optional<T> answer, String otherwise) {
    return answer.orElseThrow(() -> new NotFoundResponse(otherwise.replace("%s", name(request))));
  }
}
