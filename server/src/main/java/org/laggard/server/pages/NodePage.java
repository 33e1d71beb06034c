package org.laggard.server.pages;

import io.javalin.http.NotFoundResponse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.laggard.report.api.JobFinding;
import org.laggard.report.api.JobSummary;
import org.laggard.report.api.NodeHistory;
import org.laggard.report.api.Parameters;
import org.laggard.report.content.JobList;
import org.laggard.report.content.NodeText;
import org.laggard.report.content.Section;
import org.laggard.report.content.Tone;
import org.laggard.report.content.Verdict;

/** One host: whether to drain it, and the jobs that say so. */
public record NodePage(
    Frame frame, String host, Verdict verdict, List<Section> sections, boolean heard) {

  public static NodePage of(Pages.Visit visit) {
    String host = visit.name();
    Instant now = visit.frame().now();
    Optional<NodeHistory> history = visit.queries().node(host);
    var sections =
        new ArrayList<>(
            history.map(known -> NodeText.sections(known, now)).orElseGet(() -> traces(visit)));
    sections.add(NodeText.changes(visit.queries().nodeChanges(host)));
    if (history.isEmpty() && sections.stream().allMatch(section -> section.blocks().isEmpty())) {
      throw new NotFoundResponse(
          "No host is known as \"" + host + "\". One appears once its agent reports.");
    }
    var unheard =
        new Verdict(
            Tone.UNSURE, "Not reporting", "This host has been retired, or has no agent.", null);
    return new NodePage(
        visit.frame(),
        host,
        history.map(known -> NodeText.verdict(known.node(), now)).orElse(unheard),
        sections,
        history.isPresent());
  }

  /** Jobs and findings go on naming a host that is no longer heard. */
  private static List<Section> traces(Pages.Visit visit) {
    List<JobFinding> open =
        visit.queries().openFindings().stream()
            .filter(about -> about.finding().getHosts().contains(visit.name()))
            .toList();
    List<JobSummary> jobs =
        visit.queries().jobs(Parameters.jobFilter(Map.of("host", visit.name(), "order", "newest")));
    return List.of(
        new Section("Open findings").show(NodeText.findingsTable(open, visit.frame().now())),
        new Section("Latest jobs").show(JobList.table(jobs)));
  }
}
