package org.laggard.server.ledger;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.laggard.alerts.metrics.Counter;
import org.laggard.schemas.Codec;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FleetSnapshot;
import org.laggard.schemas.RecordJson;

/** Makes the stored findings match a snapshot: what it no longer holds is resolved. */
final class FindingWriter {
  private final Sql sql;
  private final Counters counters;

  FindingWriter(Sql sql, Counters counters) {
    this.sql = sql;
    this.counters = counters;
  }

  void add(FleetSnapshot fleet) {
    Optional<FleetSnapshot> stored = FindingReader.fleet(sql);
    // A later time also wins, as a fleet job that lost its state may count versions afresh.
    if (stored.isEmpty()
        || fleet.getVersion() > stored.get().getVersion()
        || fleet.getAsOf().isAfter(stored.get().getAsOf())) {
      sql.update("UPDATE cluster SET fleet_snapshot = ?", (Object) Codec.encode(fleet));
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
    List<Long> known =
        sql.numbers(
            "SELECT id FROM findings WHERE run IS ? AND finding_id = ?", run, finding.getId());
    if (known.isEmpty()) {
      counters.add(Counter.FINDINGS, 1, RecordJson.name(finding.getKind()));
    }
    Instant resolvedAt = finding.getResolvedAt();
    return sql.number(
        """
        INSERT INTO findings VALUES (?, ?, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET severity = ?4, resolved_at = ?5, finding = ?6
        RETURNING id
        """,
        known.isEmpty() ? null : known.get(0),
        run,
        finding.getId(),
        finding.getSeverity().name(),
        resolvedAt == null ? null : resolvedAt.toEpochMilli(),
        Codec.encode(finding));
  }

  private void storeHosts(long id, List<String> hosts) {
    sql.update("DELETE FROM finding_hosts WHERE finding = ?", id);
    hosts.forEach(
        host -> sql.update("INSERT OR IGNORE INTO finding_hosts VALUES (?, ?)", id, host));
  }
}
