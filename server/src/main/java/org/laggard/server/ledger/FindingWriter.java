package org.laggard.server.ledger;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.laggard.alerts.metrics.Counter;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FleetSnapshot;
import org.laggard.schemas.codec.RecordJson;

/** Makes the stored findings match a snapshot: what it no longer holds is resolved. */
final class FindingWriter {
  private static final String UPSERT =
      """
      INSERT INTO findings VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
        severity = excluded.severity, resolved_at = excluded.resolved_at, finding = excluded.finding
      RETURNING id
      """;

  private final Handle sql;
  private final Counters counters;

  FindingWriter(Handle sql, Counters counters) {
    this.sql = sql;
    this.counters = counters;
  }

  void add(FleetSnapshot fleet) {
    Optional<FleetSnapshot> stored = FindingReader.fleet(sql);
    // A later time also wins, as a fleet job that lost its state may count versions afresh.
    if (stored.isEmpty()
        || fleet.getVersion() > stored.get().getVersion()
        || fleet.getAsOf().isAfter(stored.get().getAsOf())) {
      sql.execute("UPDATE cluster SET fleet_snapshot = ?", fleet);
      reconcile(
          null,
          stored.map(FleetSnapshot::getFindings).orElse(List.of()),
          fleet.getFindings(),
          fleet.getAsOf());
    }
  }

  /** The run is null for findings that span jobs. */
  void reconcile(@Nullable Long run, List<Finding> before, List<Finding> after, Instant asOf) {
    Map<String, Finding> gone = byId(before);
    for (Finding finding : byId(after).values()) {
      Finding previous = gone.remove(finding.getId());
      if (previous == null || !finding.equals(previous)) {
        long id = store(run, finding);
        if (previous == null || !previous.getHosts().equals(finding.getHosts())) {
          storeHosts(id, finding.getHosts());
        }
      }
    }
    for (Finding finding : gone.values()) {
      if (finding.getResolvedAt() == null) {
        finding.setResolvedAt(asOf);
        store(run, finding);
      }
    }
  }

  /** Where an id comes twice, the one that is open counts. */
  private static Map<String, Finding> byId(List<Finding> findings) {
    Map<String, Finding> byId = new HashMap<>();
    for (Finding finding : findings) {
      byId.merge(
          finding.getId(), finding, (first, next) -> first.getResolvedAt() == null ? first : next);
    }
    return byId;
  }

  private long store(@Nullable Long run, Finding finding) {
    Long known =
        sql.select(
                "SELECT id FROM findings WHERE run IS ? AND finding_id = ?", run, finding.getId())
            .mapTo(Long.class)
            .findFirst()
            .orElse(null);
    if (known == null) {
      counters.add(Counter.FINDINGS, 1, RecordJson.name(finding.getKind()));
    }
    String severity = finding.getSeverity().name();
    return sql.select(
            UPSERT, known, run, finding.getId(), severity, finding.getResolvedAt(), finding)
        .mapTo(long.class)
        .one();
  }

  private void storeHosts(long id, List<String> hosts) {
    sql.execute("DELETE FROM finding_hosts WHERE finding = ?", id);
    hosts.forEach(
        host -> sql.execute("INSERT OR IGNORE INTO finding_hosts VALUES (?, ?)", id, host));
  }
}
