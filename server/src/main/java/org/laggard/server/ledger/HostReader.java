package org.laggard.server.ledger;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.laggard.alerts.metrics.Readings;
import org.laggard.report.api.Node;
import org.laggard.schemas.NodeHeard;

/** Hosts, and the state of each at a given time. */
final class HostReader {
  /** A scheduler lists short names, where a node may give its full one. */
  private static final String STATE =
      """
      CASE
        WHEN host IN drained OR substr(host, 1, instr(host, '.') - 1) IN drained THEN 'DRAINED'
        WHEN leaving THEN 'STOPPED'
        WHEN silent_after < ?1 THEN 'SILENT'
        ELSE 'REPORTING'
      END
      """;

  private static final String HOSTS = "SELECT heard, dropped_at, " + STATE + " FROM nodes ";

  private final Sql sql;
  private final long asOfMillis;

  record Totals(int hosts, long cores, long observedCores) {
    static final Totals NONE = new Totals(0, 0, 0);
  }

  HostReader(Sql sql, Instant asOf) {
    this.sql = sql;
    this.asOfMillis = asOf.toEpochMilli();
  }

  List<Readings.Host> all() {
    return sql.list(HOSTS + "ORDER BY host", HostReader::read, asOfMillis);
  }

  Optional<Readings.Host> one(String host) {
    return sql.first(HOSTS + "WHERE host = ?2", HostReader::read, asOfMillis, host);
  }

  Optional<NodeHeard> lastHeard() {
    return sql.first(
        "SELECT heard FROM nodes WHERE heard_at = (SELECT max(heard_at) FROM nodes) LIMIT 1",
        row -> Sql.decode(row.getBytes(1), NodeHeard.class));
  }

  Map<Node.State, Totals> totals() {
    Map<Node.State, Totals> totals = new EnumMap<>(Node.State.class);
    sql.forEach(
        "SELECT " + STATE + ", count(*), sum(cores), sum(observed_cores) FROM nodes GROUP BY 1",
        row ->
            totals.put(
                Node.State.valueOf(row.getString(1)),
                new Totals(row.getInt(2), row.getLong(3), row.getLong(4))),
        asOfMillis);
    return totals;
  }

  private static Readings.Host read(ResultSet row) throws SQLException {
    return new Readings.Host(
        Sql.decode(row.getBytes(1), NodeHeard.class),
        Node.State.valueOf(row.getString(3)),
        Instant.ofEpochMilli(row.getLong(2)));
  }
}
