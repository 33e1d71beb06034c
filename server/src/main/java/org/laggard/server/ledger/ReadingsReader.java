package org.laggard.server.ledger;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;
import org.laggard.alerts.metrics.Counter;
import org.laggard.alerts.metrics.Readings;
import org.laggard.alerts.metrics.Readings.Running;
import org.laggard.alerts.metrics.Readings.Series;
import org.laggard.report.api.Share;

/** Reads all that one scrape shows, at one moment. */
public final class ReadingsReader {
  private static final Map<String, Counter> COUNTERS =
      Arrays.stream(Counter.values())
          .collect(Collectors.toMap(Counter::seriesName, Function.identity()));

  private static final String RUNNING =
      """
      SELECT partition_name, count(*) AS jobs, total(ranks) AS ranks, total(cores) AS cores,
        total(cores * (recent_efficiency IS NOT NULL)) AS measured_cores,
        total(cores * recent_efficiency) AS useful_cores
      FROM runs WHERE active = 1 AND %s GROUP BY partition_name
      """
          .formatted(Shares.HOLDS);

  private ReadingsReader() {}

  public static Readings of(Ledger ledger) {
    return ledger.read(
        sql -> {
          Optional<Instant> pipelineTime = FindingReader.pipelineTime(sql);
          return new Readings(
              pipelineTime.orElse(null),
              counters(sql),
              new FindingReader(sql, Share.STAFF).open(),
              new HostReader(sql, pipelineTime.orElse(Instant.EPOCH)).all(),
              running(sql, Share.STAFF));
        });
  }

  private static List<Series> counters(Handle sql) {
    return sql.select("SELECT id, name, labels, value FROM counters ORDER BY id")
        .map(ReadingsReader::series)
        .filter(Objects::nonNull)
        .list();
  }

  /** Null for a counter that this release does not have. */
  private static @Nullable Series series(ResultSet row, StatementContext context)
      throws SQLException {
    Counter counter = COUNTERS.get(row.getString("name"));
    if (counter == null) {
      return null;
    }
    List<String> labelValues =
        counter.labelNames().isEmpty()
            ? List.of()
            : List.of(row.getString("labels").split(Counters.SEPARATOR, -1));
    return new Series(row.getLong("id"), counter, labelValues, row.getDouble("value"));
  }

  /** A partition with no job left reads zero, and does not vanish. */
  static Map<String, Running> running(Handle sql, Share share) {
    var labels = new Labels(sql);
    Map<String, Running> running = new TreeMap<>();
    labels.admitted("partition").forEach(partition -> running.put(partition, Running.NOTHING));
    Shares.query(sql, RUNNING, share)
        .registerRowMapper(ConstructorMapper.factory(Running.class))
        .map(
            row ->
                Map.entry(
                    labels.partitionLabel(row.getColumn("partition_name", String.class)),
                    row.getRow(Running.class)))
        .forEach(
            partition -> running.merge(partition.getKey(), partition.getValue(), Running::plus));
    return running;
  }
}
