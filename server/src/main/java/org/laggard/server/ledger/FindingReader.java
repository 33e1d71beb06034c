package org.laggard.server.ledger;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNullElse;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.laggard.alerts.metrics.Readings;
import org.laggard.report.api.JobFinding;
import org.laggard.schemas.Explained;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FleetSnapshot;

/** Findings with the runs they are about. */
final class FindingReader {
  static final Comparator<Finding> WORST_FIRST =
      comparing((Finding finding) -> finding.getResolvedAt() != null)
          .thenComparing(finding -> -RunColumns.weight(finding.getSeverity()))
          .thenComparing(
              comparingDouble(finding -> -requireNonNullElse(finding.getCoreHoursLost(), 0.0)))
          .thenComparing(Finding::getId);

  private static final String COLUMNS = "SELECT findings.finding, run_id, job, user, job_id ";
  private static final int LATEST_OF_HOST = 100;

  private final Sql sql;
  private final Map<List<String>, String> explainedBy = new HashMap<>();

  FindingReader(Sql sql) {
    this.sql = sql;
    for (Explained link : fleet(sql).map(FleetSnapshot::getExplained).orElse(List.of())) {
      explainedBy.put(List.of(link.getRunId(), link.getFindingId()), link.getFleetFindingId());
    }
  }

  static Optional<FleetSnapshot> fleet(Sql sql) {
    return sql.first(
        "SELECT fleet_snapshot FROM cluster WHERE fleet_snapshot IS NOT NULL",
        row -> Sql.decode(row.getBytes(1), FleetSnapshot.class));
  }

  /** The time up to which the pipeline's results have been stored. */
  static Optional<Instant> pipelineTime(Sql sql) {
    return fleet(sql).map(FleetSnapshot::getAsOf);
  }

  /** Worst first, and at one severity those that span jobs before the others. */
  List<Readings.OpenFinding> open() {
    List<Readings.OpenFinding> open =
        sql.list(
            COLUMNS
                + "FROM findings INDEXED BY findings_open LEFT JOIN runs ON runs.id = run "
                + "WHERE resolved_at IS NULL",
            row -> new Readings.OpenFinding(read(row), requireNonNullElse(row.getString(5), "")));
    open.sort(
        comparing(
            Readings.OpenFinding::about,
            comparing((JobFinding about) -> -RunColumns.weight(about.finding().getSeverity()))
                .thenComparing(about -> about.runId() != null)
                .thenComparing(JobFinding::finding, WORST_FIRST)));
    return open;
  }

  List<JobFinding> latestOf(String host) {
    List<JobFinding> latest =
        sql.list(
            COLUMNS
                + """
                FROM finding_hosts JOIN findings ON findings.id = finding_hosts.finding
                LEFT JOIN runs ON runs.id = run
                WHERE host = ? ORDER BY finding_hosts.finding DESC LIMIT ?
                """,
            this::read,
            host,
            LATEST_OF_HOST);
    latest.sort(
        comparing(
                (JobFinding about) ->
                    requireNonNullElse(about.finding().getOpenedAt(), Instant.EPOCH))
            .reversed());
    return latest;
  }

  private JobFinding read(ResultSet row) throws SQLException {
    Finding finding = Sql.decode(row.getBytes(1), Finding.class);
    @Nullable String runId = row.getString(2);
    return new JobFinding(
        finding,
        runId,
        row.getString(3),
        row.getString(4),
        runId == null ? null : explainedBy.get(List.of(runId, finding.getId())));
  }
}
