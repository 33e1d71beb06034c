package org.laggard.server.ledger;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.result.RowView;
import org.laggard.alerts.metrics.Readings;
import org.laggard.report.api.JobFinding;
import org.laggard.report.api.Share;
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

  private static final String OPEN =
      """
      SELECT finding, run_id, job, user, coalesce(job_id, '') AS job_id
      FROM findings INDEXED BY findings_open LEFT JOIN runs ON runs.id = run
      WHERE resolved_at IS NULL AND
      """
          + Shares.HOLDS;
  private static final String OF_HOST =
      """
      SELECT findings.finding, run_id, job, user
      FROM finding_hosts JOIN findings ON findings.id = finding_hosts.finding
      LEFT JOIN runs ON runs.id = run
      WHERE host = :host AND %s ORDER BY finding_hosts.finding DESC LIMIT :limit
      """
          .formatted(Shares.HOLDS);
  private static final int LATEST_OF_HOST = 100;

  private final Handle sql;
  private final Share share;
  private final Map<List<String>, String> explainedBy = new HashMap<>();

  FindingReader(Handle sql, Share share) {
    this.sql = sql;
    this.share = share;
    for (Explained link :
        fleet(sql)
            .filter(unused -> share.isEverything())
            .map(FleetSnapshot::getExplained)
            .orElse(List.of())) {
      explainedBy.put(List.of(link.getRunId(), link.getFindingId()), link.getFleetFindingId());
    }
  }

  static Optional<FleetSnapshot> fleet(Handle sql) {
    return sql.select("SELECT fleet_snapshot FROM cluster WHERE fleet_snapshot IS NOT NULL")
        .mapTo(FleetSnapshot.class)
        .findOne();
  }

  /** The time up to which the pipeline's results have been stored. */
  static Optional<Instant> pipelineTime(Handle sql) {
    return fleet(sql).map(FleetSnapshot::getAsOf);
  }

  /** Worst first, and at one severity those that span jobs before the others. */
  List<Readings.OpenFinding> open() {
    List<Readings.OpenFinding> open =
        Shares.query(sql, OPEN, share)
            .map(row -> new Readings.OpenFinding(read(row), row.getColumn("job_id", String.class)))
            .list();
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
        Shares.query(sql, OF_HOST, share)
            .bind("host", host)
            .bind("limit", LATEST_OF_HOST)
            .map(this::read)
            .list();
    latest.sort(
        comparing(
                (JobFinding about) ->
                    requireNonNullElse(about.finding().getOpenedAt(), Instant.EPOCH))
            .reversed());
    return latest;
  }

  private JobFinding read(RowView row) {
    Finding finding = row.getColumn("finding", Finding.class);
    String runId = row.getColumn("run_id", String.class);
    return new JobFinding(
        finding,
        runId,
        row.getColumn("job", String.class),
        row.getColumn("user", String.class),
        runId == null ? null : explainedBy.get(List.of(runId, finding.getId())));
  }
}
