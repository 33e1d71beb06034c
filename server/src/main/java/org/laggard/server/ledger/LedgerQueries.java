package org.laggard.server.ledger;

import static java.util.Comparator.comparing;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.laggard.alerts.metrics.Readings;
import org.laggard.report.api.Capacity;
import org.laggard.report.api.CapacityQuery;
import org.laggard.report.api.Cluster;
import org.laggard.report.api.HeatMap;
import org.laggard.report.api.Job;
import org.laggard.report.api.JobFilter;
import org.laggard.report.api.JobFinding;
import org.laggard.report.api.JobSummary;
import org.laggard.report.api.Node;
import org.laggard.report.api.NodeChange;
import org.laggard.report.api.NodeHistory;
import org.laggard.report.api.Parameters;
import org.laggard.report.api.Queries;
import org.laggard.report.api.Share;
import org.laggard.schemas.Heartbeat;
import org.laggard.schemas.NodeHeard;
import org.laggard.schemas.Severity;

/**
 * Answers from the ledger, each from one moment of it, and as if it held only one {@link Share}.
 */
public final class LedgerQueries implements Queries {
  /** Beyond this, people are shown hosts by the wall clock: old news is not good news. */
  private static final Duration TOLERATED_LAG = Duration.ofMinutes(1);

  private static final int JOBS_OF_HOST = 50;

  private final Ledger ledger;
  private final Supplier<Optional<String>> problem;
  private final Share share;

  /** The problem is a sentence on why data does not flow, if it does not. */
  public LedgerQueries(Ledger ledger, Supplier<Optional<String>> problem, Share share) {
    this.share = share;
    this.ledger = ledger;
    this.problem = problem;
  }

  @Override
  public Cluster cluster() {
    return ledger.read(this::cluster);
  }

  @Override
  public List<JobSummary> jobs(JobFilter filter) {
    return ledger.read(sql -> new JobReader(sql, share).list(filter));
  }

  @Override
  public int countJobs(JobFilter filter) {
    return ledger.read(sql -> JobSearch.count(sql, filter, share));
  }

  @Override
  public Optional<Job> job(String reference, int firstRank) {
    return ledger
        .read(sql -> new JobReader(sql, share).job(reference, firstRank))
        .map(job -> share.withStrangersNames() ? job : job.withoutStrangersNames());
  }

  @Override
  public Optional<HeatMap> heatMap(String reference, int firstRank, int lastRank, int maxRows) {
    return ledger.read(
        sql ->
            new JobReader(sql, share)
                .runId(reference)
                .map(runId -> new RankReader(sql, runId).heatMap(firstRank, lastRank, maxRows)));
  }

  @Override
  public Optional<JobSummary> lastComparable(String reference) {
    return ledger.read(sql -> new JobReader(sql, share).lastComparable(reference));
  }

  @Override
  public List<JobFinding> openFindings() {
    return ledger.read(this::openFindings);
  }

  @Override
  public List<Node> nodes() {
    return ledger.read(
        sql -> {
          Map<String, List<JobFinding>> findings = openFindingsByHost(sql);
          return nodeReader(sql).all().stream()
              .map(host -> node(host, findings))
              .sorted(
                  comparing(LedgerQueries::worstWeight, Comparator.reverseOrder())
                      .thenComparing(node -> node.state() != Node.State.SILENT))
              .toList();
        });
  }

  @Override
  public Optional<NodeHistory> node(String host) {
    return ledger.read(sql -> nodeReader(sql).one(host).map(known -> history(sql, known)));
  }

  @Override
  public List<NodeChange> nodeChanges(String host) {
    return share.isEverything() ? ledger.read(sql -> nodeReader(sql).changes(host)) : List.of();
  }

  @Override
  public Capacity capacity(CapacityQuery query) {
    return ledger.read(sql -> new CapacityReader(sql, query, share).read());
  }

  private Cluster cluster(Handle sql) {
    HostReader nodes = nodeReader(sql);
    Map<Node.State, HostReader.Totals> totals = nodes.totals();
    HostReader.Totals reporting = totals.getOrDefault(Node.State.REPORTING, HostReader.Totals.NONE);
    int silent = totals.getOrDefault(Node.State.SILENT, HostReader.Totals.NONE).hosts();
    int all = totals.values().stream().mapToInt(HostReader.Totals::hosts).sum();
    Optional<NodeHeard> latest = nodes.lastHeard();
    Readings.Running running =
        ReadingsReader.running(sql, share).values().stream()
            .reduce(Readings.Running.NOTHING, Readings.Running::plus);
    return new Cluster(
        latest.map(NodeHeard::getCluster).orElse(null),
        ledger.clock().instant(),
        latest.map(NodeHeard::getHeardAt).orElse(null),
        problem.get().orElse(null),
        reporting.hosts(),
        silent,
        all - reporting.hosts() - silent,
        reporting.cores(),
        share.isEverything() ? reporting.observedCores() : running.cores(),
        running.jobs(),
        running.ranks(),
        running.measuredCores() > 0 ? running.usefulCores() / running.measuredCores() : null,
        countOpen(sql, Severity.CRITICAL),
        countOpen(sql, Severity.WARNING),
        countOpen(sql, Severity.INFO));
  }

  private int countOpen(Handle sql, Severity severity) {
    String query =
        """
        SELECT count(*) FROM findings INDEXED BY findings_open LEFT JOIN runs ON runs.id = run
        WHERE resolved_at IS NULL AND severity = :severity AND
        """;
    return Shares.query(sql, query + Shares.HOLDS, share)
        .bind("severity", severity.name())
        .mapTo(int.class)
        .one();
  }

  private HostReader nodeReader(Handle sql) {
    Instant atLeast = ledger.clock().instant().minus(TOLERATED_LAG);
    return new HostReader(
        sql, FindingReader.pipelineTime(sql).filter(atLeast::isBefore).orElse(atLeast));
  }

  private List<JobFinding> openFindings(Handle sql) {
    return new FindingReader(sql, share).open().stream().map(Readings.OpenFinding::about).toList();
  }

  private Map<String, List<JobFinding>> openFindingsByHost(Handle sql) {
    Map<String, List<JobFinding>> byHost = new HashMap<>();
    for (JobFinding about : openFindings(sql)) {
      for (String host : about.finding().getHosts()) {
        byHost.computeIfAbsent(host, unused -> new ArrayList<>()).add(about);
      }
    }
    return byHost;
  }

  private NodeHistory history(Handle sql, Readings.Host host) {
    String name = host.heard().getHost();
    JobFilter onHost =
        Parameters.jobFilter(Map.of("host", name, "order", "newest", "limit", "" + JOBS_OF_HOST));
    return new NodeHistory(
        node(host, openFindingsByHost(sql)),
        host.heard().getHeartbeat().getNode(),
        new FindingReader(sql, share).latestOf(name),
        new JobReader(sql, share).list(onHost));
  }

  private Node node(Readings.Host host, Map<String, List<JobFinding>> findings) {
    NodeHeard heard = host.heard();
    Heartbeat beat = heard.getHeartbeat();
    return new Node(
        heard.getHost(),
        host.state(),
        heard.getHeardAt(),
        beat.getNode().getCores(),
        share.isEverything() ? beat.getObservedCores() : null,
        share.isEverything() ? beat.getRanks() : null,
        beat.getVersion(),
        heard.getClockSkewMillis() / 1e3,
        beat.getSpooledBytes(),
        beat.getDroppedRecords(),
        beat.getRefusedFiles(),
        beat.getFailedSteps(),
        findings.getOrDefault(heard.getHost(), List.of()));
  }

  private static int worstWeight(Node node) {
    return node.findings().isEmpty()
        ? 0
        : RunColumns.weight(node.findings().get(0).finding().getSeverity());
  }
}
