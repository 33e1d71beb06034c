package org.laggard.server.pages;

import java.util.List;
import org.laggard.report.api.NodeHistory;
import org.laggard.report.api.Queries;
import org.laggard.report.content.NodeText;
import org.laggard.report.content.Section;
import org.laggard.report.content.Verdict;
import org.laggard.server.http.HttpError;

/** One host: whether to drain it, and the jobs that say so. */
public record NodePage(Frame frame, String host, Verdict verdict, List<Section> sections) {

  static NodePage of(Frame frame, Queries queries, String host) {
    String unknown = "No host is known as \"" + host + "\". One appears once its agent reports.";
    NodeHistory history = queries.node(host).orElseThrow(() -> new HttpError(404, unknown));
    return new NodePage(
        frame,
        host,
        NodeText.verdict(history.node(), frame.now()),
        NodeText.sections(history, frame.now()));
  }
}
