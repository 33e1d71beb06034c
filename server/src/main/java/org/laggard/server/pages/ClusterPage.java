package org.laggard.server.pages;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.laggard.report.api.Cluster;
import org.laggard.report.api.JobFilter;
import org.laggard.report.api.JobFinding;
import org.laggard.report.api.Node;
import org.laggard.report.api.Parameters;
import org.laggard.report.api.Queries;
import org.laggard.report.content.Cell;
import org.laggard.report.content.ClusterText;
import org.laggard.report.content.JobList;
import org.laggard.report.content.Links;
import org.laggard.report.content.NodeText;
import org.laggard.report.content.Section;
import org.laggard.report.content.Verdict;
import org.laggard.schemas.Units;

/** The cluster now: what is wrong, on which nodes, and in which jobs. */
public record ClusterPage(
    Frame frame, Cluster cluster, Verdict verdict, List<Tile> tiles, List<Section> sections) {
  private static final int ROWS = 20;

  public static ClusterPage of(Pages.Visit visit) {
    Frame frame = visit.frame();
    Queries queries = visit.queries();
    Cluster cluster = visit.cluster();
    List<JobFinding> open = queries.openFindings();
    return new ClusterPage(
        frame,
        cluster,
        ClusterText.verdict(cluster, open),
        tiles(cluster),
        List.of(
            findings(frame, open),
            nodes(frame, queries),
            jobs(
                queries,
                "Running jobs, worst first",
                Map.of("running", "true"),
                "None. Start one with `laggard run -- mpirun -n 4 PROGRAM`."),
            jobs(
                queries,
                "Ended in the last 24 hours, worst first",
                Map.of(
                    "ended",
                    "true",
                    "since",
                    frame
                        .now()
                        .minus(Duration.ofDays(1))
                        .truncatedTo(ChronoUnit.MINUTES)
                        .toString()),
                "None.")));
  }

  private static List<Tile> tiles(Cluster cluster) {
    return List.of(
        new Tile(
            "Running jobs",
            Units.count(cluster.runningJobs()),
            Units.count(cluster.runningRanks(), "rank")),
        new Tile(
            "Open findings",
            Units.count(
                cluster.criticalFindings() + cluster.warningFindings() + cluster.infoFindings()),
            Units.count(cluster.criticalFindings()) + " critical"),
        new Tile(
            "Nodes reporting",
            Units.count(cluster.nodesReporting()),
            "%s silent, %s out of service"
                .formatted(
                    Units.count(cluster.nodesSilent()), Units.count(cluster.nodesOutOfService()))),
        new Tile(
            "Cores in recorded jobs",
            Units.count(cluster.observedCores()),
            "of " + Units.count(cluster.cores())),
        new Tile("Efficiency", Cell.share(cluster.efficiency()).text(), "time spent computing"));
  }

  private static Section findings(Frame frame, List<JobFinding> open) {
    List<JobFinding> own = open.stream().filter(row -> row.explainedBy() == null).toList();
    Section section = new Section("Open findings");
    section.show(NodeText.findingsTable(own.stream().limit(ROWS).toList(), frame.now()));
    if (open.isEmpty()) {
      section.say("None. A finding appears here when a rank, node or link holds a job back.");
    }
    if (own.size() > ROWS) {
      section.say("Not shown: " + Units.count(own.size() - ROWS, "lesser finding") + ".");
    }
    if (open.size() > own.size()) {
      section.say(
          "Not shown: %s that a finding about a node, the fabric or a file system explains."
              .formatted(Units.count(open.size() - own.size(), "finding")));
    }
    return section;
  }

  private static Section nodes(Frame frame, Queries queries) {
    List<Node> all = queries.nodes();
    List<Node> troubled =
        all.stream()
            .filter(node -> !node.findings().isEmpty() || node.state() == Node.State.SILENT)
            .limit(ROWS)
            .toList();
    return new Section("Nodes")
        .say(all.isEmpty() ? NodeText.NONE_HEARD : NodeText.summary(all))
        .show(NodeText.table(troubled, frame.now()));
  }

  private static Section jobs(
      Queries queries, String title, Map<String, String> which, String ifNone) {
    Map<String, String> first = new HashMap<>(which);
    first.put("limit", Integer.toString(ROWS));
    JobFilter filter = Parameters.jobFilter(first);
    Section section = new Section(title).show(JobList.table(queries.jobs(filter)));
    int count = queries.countJobs(filter);
    return count == 0
        ? section.say(ifNone)
        : section.link(
            JobList.count(count) + " in all", Links.withQuery("jobs", new TreeMap<>(which)));
  }
}
