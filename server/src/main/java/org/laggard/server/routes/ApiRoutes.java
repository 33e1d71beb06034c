package org.laggard.server.routes;

import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.laggard.report.api.HeatMap;
import org.laggard.report.api.Json;
import org.laggard.report.api.Operations;
import org.laggard.report.api.Parameters;
import org.laggard.report.api.Queries;
import org.laggard.server.http.Handler;
import org.laggard.server.http.HttpError;
import org.laggard.server.http.Request;
import org.laggard.server.http.Response;

/** Everything under {@code /api}. */
public final class ApiRoutes implements Handler {
  private final Queries queries;
  private final Operations operations;
  private final Clock clock;

  public ApiRoutes(Queries queries, Operations operations, Clock clock) {
    this.queries = queries;
    this.operations = operations;
    this.clock = clock;
  }

  @Override
  public Response handle(Request request) {
    List<String> path = request.path();
    String name = path.size() > 2 ? path.get(2) : "";
    Object result =
        request.method().equals("GET")
            ? read(route(path), name, request.query())
            : change(request.method() + " " + route(path), name, request.body());
    return Response.of(200, "application/json", Json.compact(result));
  }

  /** The path after {@code /api}, with a star for the name in it. */
  private static String route(List<String> path) {
    var route = new StringBuilder();
    for (int i = 1; i < path.size(); i++) {
      route.append('/').append(i == 2 ? "*" : path.get(i));
    }
    return route.toString();
  }

  private Object read(String route, String name, Map<String, String> query) {
    return switch (route) {
      case "/cluster" -> queries.cluster();
      case "/jobs" -> queries.jobs(Parameters.jobFilter(query));
      case "/jobs/*" -> queries.job(name, firstRank(query)).orElseThrow(() -> noJob(name));
      case "/jobs/*/heatmap" -> heatMap(name, query);
      case "/jobs/*/comparable" ->
          queries
              .lastComparable(name)
              .orElseThrow(() -> new HttpError(404, "No earlier run is like '" + name + "'."));
      case "/findings" -> queries.openFindings();
      case "/nodes" -> queries.nodes();
      case "/nodes/*" ->
          queries
              .node(name)
              .orElseThrow(() -> new HttpError(404, "No host '" + name + "' has been heard."));
      case "/capacity" ->
          queries.capacity(
              Parameters.capacityQuery(
                  query, LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC)));
      default -> throw new HttpError(404, "There is nothing to GET at this path.");
    };
  }

  private Object change(String route, String name, String body) {
    switch (route) {
      case "POST /nodes/*/clear" -> operations.clear(name);
      case "POST /nodes/*/retire" -> operations.retire(name);
      case "PUT /drained" -> operations.setDrained(body);
      default -> throw new HttpError(405, "This path does not take that method.");
    }
    return Map.of();
  }

  private HeatMap heatMap(String job, Map<String, String> query) {
    int lastRank = Parameters.number(query, "lastRank", Integer.MAX_VALUE, 0, Integer.MAX_VALUE);
    int rows = Parameters.number(query, "rows", HeatMap.DEFAULT_ROWS, 1, HeatMap.MAX_ROWS);
    return queries.heatMap(job, firstRank(query), lastRank, rows).orElseThrow(() -> noJob(job));
  }

  private static int firstRank(Map<String, String> query) {
    return Parameters.number(query, "firstRank", 0, 0, Integer.MAX_VALUE);
  }

  private static HttpError noJob(String name) {
    return new HttpError(404, "No job goes by '" + name + "'.");
  }
}
