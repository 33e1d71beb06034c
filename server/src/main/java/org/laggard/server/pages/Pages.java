package org.laggard.server.pages;

import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.laggard.report.api.Cluster;
import org.laggard.report.api.Queries;
import org.laggard.server.http.Handler;
import org.laggard.server.http.HttpError;
import org.laggard.server.http.Request;
import org.laggard.server.http.Response;

/**
 * The pages that people read. Each is whole HTML that depends only on its address, so a link shows
 * others the same view; {@code live.js} keeps it current by fetching that address again.
 */
public final class Pages implements Handler {
  private final Queries queries;
  private final Clock clock;

  public Pages(Queries queries, Clock clock) {
    this.queries = queries;
    this.clock = clock;
  }

  @Override
  public Response handle(Request request) {
    List<String> path = request.path();
    String root = path.size() < 2 ? "./" : "../".repeat(path.size() - 1);
    String tab = path.isEmpty() ? "" : path.get(0);
    try {
      if (tab.equals("assets") && path.size() == 2) {
        return Assets.response(path.get(1)).orElseThrow(Pages::noSuchPage);
      }
      Cluster cluster = queries.cluster();
      Frame frame = new Frame(root, tab, clock.instant(), cluster.problem());
      return Response.html(200, render(frame, cluster, path, request.query()));
    } catch (HttpError error) {
      var page = new ErrorPage(new Frame(root, tab, clock.instant(), null), error);
      return Response.html(error.status(), Html.render("error", page));
    }
  }

  private String render(
      Frame frame, Cluster cluster, List<String> path, Map<String, String> query) {
    String route = path.size() > 1 ? frame.tab() + "/*".repeat(path.size() - 1) : frame.tab();
    return switch (route) {
      case "" -> Html.render("cluster", ClusterPage.of(frame, queries, cluster));
      case "jobs" -> Html.render("jobs", JobsPage.of(frame, queries, query));
      case "jobs/*" -> Html.render("job", JobPage.of(frame, queries, path.get(1), query));
      case "compare" -> Html.render("compare", ComparePage.of(frame, queries, query));
      case "nodes" -> Html.render("nodes", NodesPage.of(frame, queries, query));
      case "nodes/*" -> Html.render("node", NodePage.of(frame, queries, path.get(1)));
      case "capacity" -> Html.render("capacity", CapacityPage.of(frame, queries, query));
      default -> throw noSuchPage();
    };
  }

  private static HttpError noSuchPage() {
    return new HttpError(404, "There is no page at this address.");
  }

  public record ErrorPage(Frame frame, HttpError error) {}
}
