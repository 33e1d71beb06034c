package org.laggard.server.pages;

import io.javalin.http.NotFoundResponse;
import java.time.Instant;
import java.util.List;
import org.laggard.report.api.NodeHistory;
import org.laggard.report.content.NodeText;
import org.laggard.report.content.Section;
import org.laggard.report.content.Verdict;

/** One host: whether to drain it, and the jobs that say so. */
public record NodePage(Frame frame, String host, Verdict verdict, List<Section> sections) {

  public static NodePage of(Pages.Visit visit) {
    String host = visit.name();
    String unknown = "No host is known as \"" + host + "\". One appears once its agent reports.";
    NodeHistory history =
        visit.queries().node(host).orElseThrow(() -> new NotFoundResponse(unknown));
    Instant now = visit.frame().now();
    return new NodePage(
        visit.frame(),
        host,
        NodeText.verdict(history.node(), now),
        NodeText.sections(history, now));
  }
}
