package org.laggard.alerts.ledger;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.laggard.alerts.api.Node;
import org.laggard.schemas.NodeHeard;

/** Hosts, and the state of each at a given time. */
final class NodeReader {
  private static final Duration LEAST_SILENCE = Duration.ofSeconds(30);
  private static final int MISSED_INTERVALS = 3;

  private final Sql sql;
  private final Instant asOf;
  private final Set<String> drained;

  NodeReader(Sql sql, Instant asOf) {
    this.sql = sql;
    this.asOf = asOf;
    this.drained = new HashSet<>(sql.texts("SELECT host FROM drained"));
  }

  List<Readings.Host> all() {
    return sql.list("SELECT heard, dropped_at FROM nodes ORDER BY host", this::read);
  }

  Optional<Readings.Host> one(String host) {
    return sql.first("SELECT heard, dropped_at FROM nodes WHERE host = ?", this::read, host);
  }

  private Readings.Host read(ResultSet row) throws SQLException {
    NodeHeard heard = Sql.decode(row.getBytes(1), NodeHeard.class);
    return new Readings.Host(heard, state(heard), Instant.ofEpochMilli(row.getLong(2)));
  }

  private Node.State state(NodeHeard heard) {
    if (isDrained(heard.getHost())) {
      return Node.State.DRAINED;
    }
    if (heard.getHeartbeat().getLeaving()) {
      return Node.State.STOPPED;
    }
    long patienceMillis =
        Math.max(LEAST_SILENCE.toMillis(), (long) MISSED_INTERVALS * heard.getIntervalMillis());
    return heard.getHeardAt().plusMillis(patienceMillis).isBefore(asOf)
        ? Node.State.SILENT
        : Node.State.REPORTING;
  }

  /** A scheduler lists short names, where a node may give its full one. */
  private boolean isDrained(String host) {
    int dot = host.indexOf('.');
    return drained.contains(host) || (dot > 0 && drained.contains(host.substring(0, dot)));
  }
}
