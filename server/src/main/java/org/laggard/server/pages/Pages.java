package org.laggard.server.pages;

import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.NotFoundResponse;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.jspecify.annotations.Nullable;
import org.laggard.alerts.monitoring.MonitoringFiles;
import org.laggard.report.api.Cluster;
import org.laggard.report.api.Queries;
import org.laggard.server.http.Http;

/**
 * The pages that people read. Each is whole HTML that depends only on its address, so a link shows
 * others the same view; {@code live.js} keeps it current by fetching that address again.
 */
public record Pages(Function<Context, Queries> queriesOf, Clock clock) {
  public static final String NO_PAGE = "There is no page at this address.";

  /** What a page is made from. {@code name} is the job or host in its path, or empty. */
  public record Visit(
      Frame frame, Queries queries, Cluster cluster, String name, Map<String, String> query) {}

  /** {@code plainPath} is the page without the parameters that it was given, if there were any. */
  public record ErrorPage(Frame frame, int status, String sentence, @Nullable String plainPath) {}

  public record RunbookPage(Frame frame, String title, String html) {}

  public Handler of(String template, Function<Visit, Object> page) {
    return request -> {
      Queries queries = queriesOf.apply(request);
      Cluster cluster = queries.cluster();
      String name = request.pathParamMap().getOrDefault("name", "");
      show(
          request,
          template,
          page.apply(
              new Visit(
                  frame(request, cluster.problem()), queries, cluster, name, Http.query(request))));
    };
  }

  public void runbooks(Context request) {
    String index =
        MonitoringFiles.alerts().stream()
            .map(alert -> "- [%s](runbooks/%s)\n".formatted(alert, alert))
            .collect(Collectors.joining());
    showMarkdown(request, "Runbooks", "# Runbooks\n" + index);
  }

  /** Served here, so that an alert's link needs no internet. */
  public void runbook(Context request) {
    String alert = request.pathParam("name");
    if (!MonitoringFiles.alerts().contains(alert)) {
      throw new NotFoundResponse("There is no such alert; /runbooks lists them.");
    }
    showMarkdown(request, alert, MonitoringFiles.text("runbooks/" + alert + ".md"));
  }

  public void asset(Context request) {
    String name = request.pathParam("name");
    String type = Assets.CONTENT_TYPES.get(name);
    if (type == null) {
      throw new NotFoundResponse(NO_PAGE);
    }
    Http.text(request.header("Cache-Control", "max-age=600"), type, Assets.read(name));
  }

  public void error(Context request, String sentence) {
    String plainPath =
        request.queryString() == null ? null : request.path().replaceFirst("^/+", "");
    show(
        request,
        "error",
        new ErrorPage(frame(request, null), request.statusCode(), sentence, plainPath));
  }

  private void showMarkdown(Context request, String title, String markdown) {
    List<Extension> tables = List.of(TablesExtension.create());
    Parser parser = Parser.builder().extensions(tables).build();
    String html = HtmlRenderer.builder().extensions(tables).build().render(parser.parse(markdown));
    show(request, "runbook", new RunbookPage(frame(request, null), title, html));
  }

  private static void show(Context request, String template, Object page) {
    Http.text(request, "text/html; charset=utf-8", Html.render(template, page));
  }

  private Frame frame(Context request, @Nullable String problem) {
    List<String> path =
        Stream.of(request.path().split("/")).filter(segment -> !segment.isEmpty()).toList();
    String root = path.size() < 2 ? "./" : "../".repeat(path.size() - 1);
    return new Frame(
        root,
        path.isEmpty() ? "" : path.get(0),
        clock.instant(),
        problem,
        Http.ownerOfShare(request));
  }
}
