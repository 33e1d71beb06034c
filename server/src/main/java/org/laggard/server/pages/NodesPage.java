package org.laggard.server.pages;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.laggard.report.api.Node;
import org.laggard.report.content.NodeText;
import org.laggard.report.content.Section;

/** Hosts whose name holds the text in {@code name}, those in trouble first. */
public record NodesPage(Frame frame, Map<String, String> query, Section nodes, Paging paging) {

  public static NodesPage of(Pages.Visit visit) {
    Map<String, String> query = visit.query();
    String name = query.getOrDefault("name", "").strip().toLowerCase(Locale.ROOT);
    List<Node> all = visit.queries().nodes();
    List<Node> matching =
        all.stream().filter(node -> node.host().toLowerCase(Locale.ROOT).contains(name)).toList();
    int offset = Paging.offset(query);

    Section section = new Section("Those in trouble first");
    if (matching.isEmpty()) {
      section.say(all.isEmpty() ? NodeText.NONE_HEARD : "No host has that in its name.");
    } else {
      List<Node> shown = matching.stream().skip(offset).limit(Paging.ROWS).toList();
      section.say(NodeText.summary(matching)).show(NodeText.table(shown, visit.frame().now()));
    }
    boolean more = matching.size() > offset + Paging.ROWS;
    return new NodesPage(visit.frame(), query, section, Paging.of("nodes", query, more));
  }
}
