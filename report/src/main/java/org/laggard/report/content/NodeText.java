package org.laggard.report.content;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.laggard.report.api.JobFinding;
import org.laggard.report.api.Node;
import org.laggard.report.api.NodeChange;
import org.laggard.report.api.NodeHistory;
import org.laggard.schemas.FabricPort;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Units;

/** What is said about hosts. */
public final class NodeText {
  public static final String NONE_HEARD =
      "No node has reported yet. `laggard up` watches its own host; on others, start `laggard"
          + " agent`.";

  private static final double NOTABLE_SKEW_SECONDS = 5;

  private NodeText() {}

  /** "12 nodes: 11 reporting, 1 silent. 1 is named by an open finding." */
  public static String summary(List<Node> nodes) {
    List<String> states = new ArrayList<>();
    for (Node.State state : Node.State.values()) {
      long count = nodes.stream().filter(node -> node.state() == state).count();
      if (count > 0) {
        states.add(Units.count(count) + " " + Wording.words(state));
      }
    }
    long named = nodes.stream().filter(node -> !node.findings().isEmpty()).count();
    return "%s: %s. %s named by an open finding."
        .formatted(
            Units.count(nodes.size(), "node"),
            String.join(", ", states),
            named == 0 ? "None is" : Units.count(named) + (named == 1 ? " is" : " are"));
  }

  public static Table table(List<Node> nodes, Instant now) {
    Table table = new Table().text("Host", "State").number("Last heard", "Cores", "Ranks");
    table.prose("Open findings");
    for (Node node : nodes) {
      table.row(
          Links.nodeCell(node.host()),
          Cell.of(Wording.words(node.state()))
              .toned(node.state() == Node.State.SILENT ? Tone.WARNING : Tone.PLAIN),
          Wording.ago(node.lastHeardAt(), now),
          node.cores(),
          node.state() == Node.State.SILENT ? null : node.ranks(),
          openFindings(node));
    }
    return table;
  }

  public static Verdict verdict(Node node, Instant now) {
    Finding worst = worst(node.findings());
    Verdict state = state(node, now);
    if (worst == null) {
      return state;
    }
    String answer = worst.getKind() == FindingKind.BAD_NODE ? "Bad node" : "Holding a job back";
    return node.state() == Node.State.REPORTING
        ? new Verdict(Tone.of(worst.getSeverity()), answer, worst.getSummary(), worst)
        : new Verdict(
            Tone.of(worst.getSeverity()),
            answer + ", and " + Wording.words(node.state()),
            worst.getSummary() + " " + state.reason(),
            worst);
  }

  private static Verdict state(Node node, Instant now) {
    String heard = "It was last heard " + Wording.ago(node.lastHeardAt(), now);
    return switch (node.state()) {
      case REPORTING ->
          node.ranks() == null
              ? new Verdict(
                  Tone.PLAIN, "Reporting", "No open finding of your jobs names this node.", null)
              : new Verdict(Tone.GOOD, "Healthy", "No open finding names this node.", null);
      case SILENT ->
          new Verdict(Tone.WARNING, "Silent", heard + ", so its jobs cannot be judged.", null);
      case STOPPED -> new Verdict(Tone.UNSURE, "Stopped", heard + ", as its agent ended.", null);
      case DRAINED -> new Verdict(Tone.UNSURE, "Drained", heard + ", and is out of service.", null);
    };
  }

  public static List<Section> sections(NodeHistory history, Instant now) {
    Section findings = new Section("Findings that named this node");
    findings.show(findingsTable(history.findings(), now));
    Section jobs = new Section("Latest jobs").show(JobList.table(history.jobs()));
    return List.of(
        history.findings().isEmpty() ? findings.say("No finding has named this node.") : findings,
        history.jobs().isEmpty() ? jobs.say("No job has been recorded on this node.") : jobs,
        new Section("About this node").show(about(history, now)).show(ports(history)));
  }

  public static Section changes(List<NodeChange> changes) {
    Table table = new Table().text("When", "Change").prose("By");
    changes.forEach(
        change ->
            table.row(Wording.moment(change.at()), Wording.words(change.what()), change.by()));
    return new Section("Changes by operators").show(table);
  }

  /** Findings of many jobs, one to a row. */
  public static Table findingsTable(List<JobFinding> findings, Instant now) {
    Table table =
        new Table().text("Finding", "Job", "Host").number("Raised").prose("What happened");
    for (JobFinding row : findings) {
      Finding finding = row.finding();
      FindingText text = new FindingText(finding);
      boolean open = FindingText.isOpen(finding);
      List<String> hosts = finding.getHosts();
      Instant opened = finding.getOpenedAt();
      table.row(
          Cell.of(text.label() + (open ? "" : ", closed")).toned(open ? text.tone() : Tone.PLAIN),
          job(row),
          hosts.size() == 1 ? Links.nodeCell(hosts.get(0)) : Units.list(hosts),
          opened == null ? null : Wording.ago(opened, now),
          text.summary());
    }
    return table;
  }

  private static Cell job(JobFinding row) {
    String runId = row.runId();
    String name = row.job();
    return runId == null || name == null
        ? Cell.of("several")
        : Cell.of(ShortNames.alone(name)).linked(Links.job(runId));
  }

  private static @Nullable Finding worst(List<JobFinding> findings) {
    return findings.stream().map(JobFinding::finding).min(FindingText.WORST_FIRST).orElse(null);
  }

  private static Cell openFindings(Node node) {
    Finding worst = worst(node.findings());
    if (worst == null) {
      return Cell.of("");
    }
    List<String> jobs =
        node.findings().stream()
            .filter(row -> row.runId() != null)
            .map(row -> job(row).text())
            .distinct()
            .toList();
    FindingText text = new FindingText(worst);
    String where = jobs.isEmpty() ? "" : " Seen in " + Units.list(jobs) + ".";
    return Cell.of(text.headline() + where).toned(text.tone());
  }

  private static Table about(NodeHistory history, Instant now) {
    Node node = history.node();
    double skew = node.clockSkewSeconds();
    return Table.facts()
        .fact("Last heard", Wording.ago(node.lastHeardAt(), now))
        .fact(
            "Cores",
            node.cores()
                + (node.observedCores() == null
                    ? ""
                    : ", of which recorded ranks use " + node.observedCores()))
        .fact("Agent", node.agentVersion())
        .fact(
            "Clock",
            Math.abs(skew) < NOTABLE_SKEW_SECONDS
                ? null
                : Units.seconds(Math.abs(skew)) + (skew > 0 ? " ahead" : " behind"))
        .fact("Thermal throttles since boot", history.facts().getThermalThrottles())
        .fact("Waiting to be sent", node.spooledBytes() > 0 ? Units.bytes(node.spooledBytes()) : "")
        .fact("Records dropped", node.droppedRecords() > 0 ? node.droppedRecords() : "")
        .fact("Probe files refused", node.refusedFiles() > 0 ? node.refusedFiles() : "")
        .fact("Agent errors", node.failedSteps() > 0 ? node.failedSteps() : "");
  }

  private static Table ports(NodeHistory history) {
    Table table = new Table().text("Fabric port", "State").number("Rate", "Errors since boot");
    for (FabricPort port : history.facts().getPorts()) {
      Double rate = port.getRateGigabitsPerSecond();
      Long errors = port.getErrors();
      table.row(
          port.getName(),
          port.getActive() ? "active" : "down",
          rate == null ? "unknown" : Units.number(rate) + " Gbit/s",
          errors == null
              ? "unknown"
              : Units.count(errors) + (port.getErrorCounterFull() ? " or more" : ""));
    }
    return table;
  }
}
