package org.laggard.server.ledger;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;
import org.jdbi.v3.core.result.RowView;
import org.laggard.alerts.metrics.Readings;
import org.laggard.report.api.Node;
import org.laggard.report.api.NodeChange;
import org.laggard.schemas.NodeHeard;

/** Hosts, and the state of each at a given time. */
final class HostReader {
  /** A scheduler lists short names, where a node may give its full one. */
  private static final String WITH_STATES =
      """
      WITH hosts AS (
        SELECT *, CASE
          WHEN host IN drained OR substr(host, 1, instr(host, '.') - 1) IN drained THEN 'DRAINED'
          WHEN leaving THEN 'STOPPED'
          WHEN silent_after < ? THEN 'SILENT'
          ELSE 'REPORTING'
        END AS state FROM nodes)
      """;

  private static final String HOSTS = WITH_STATES + "SELECT heard, dropped_at, state FROM hosts ";
  private static final String TOTALS =
      WITH_STATES
          + """
          SELECT state, count(*) AS hosts, sum(cores) AS cores,
            sum(observed_cores) AS observed_cores FROM hosts GROUP BY state
          """;

  private static final int LATEST_CHANGES = 50;

  private final Handle sql;
  private final Instant asOf;

  public record Totals(int hosts, long cores, long observedCores) {
    static final Totals NONE = new Totals(0, 0, 0);
  }

  HostReader(Handle sql, Instant asOf) {
    this.sql = sql;
    this.asOf = asOf;
  }

  List<Readings.Host> all() {
    return sql.select(HOSTS + "ORDER BY host", asOf).map(HostReader::read).list();
  }

  Optional<Readings.Host> one(String host) {
    return sql.select(HOSTS + "WHERE host = ?", asOf, host).map(HostReader::read).findOne();
  }

  /** Under its short name too, by which a scheduler drains it. */
  List<NodeChange> changes(String host) {
    return sql.select(
            "SELECT * FROM node_changes WHERE host IN (?, ?) ORDER BY id DESC LIMIT ?",
            host,
            host.replaceFirst("\\..*", ""),
            LATEST_CHANGES)
        .map(
            (row, context) ->
                new NodeChange(
                    row.getString("host"),
                    Instant.ofEpochMilli(row.getLong("made_at")),
                    NodeChange.What.valueOf(row.getString("what")),
                    row.getString("made_by")))
        .list();
  }

  Optional<NodeHeard> lastHeard() {
    return sql.select("SELECT heard FROM nodes WHERE heard_at = (SELECT max(heard_at) FROM nodes)")
        .mapTo(NodeHeard.class)
        .findFirst();
  }

  Map<Node.State, Totals> totals() {
    return sql.select(TOTALS, asOf)
        .registerRowMapper(ConstructorMapper.factory(Totals.class))
        .map(row -> Map.entry(row.getColumn("state", Node.State.class), row.getRow(Totals.class)))
        .collectToMap(Map.Entry::getKey, Map.Entry::getValue);
  }

  private static Readings.Host read(RowView row) {
    return new Readings.Host(
        row.getColumn("heard", NodeHeard.class),
        row.getColumn("state", Node.State.class),
        Instant.ofEpochMilli(row.getColumn("dropped_at", Long.class)));
  }
}
