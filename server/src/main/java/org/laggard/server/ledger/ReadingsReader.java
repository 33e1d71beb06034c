package org.laggard.server.ledger;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.laggard.alerts.metrics.Counter;
import org.laggard.alerts.metrics.Readings;
import org.laggard.alerts.metrics.Readings.Running;
import org.laggard.alerts.metrics.Readings.Series;

/** Reads all that one scrape shows, at one moment. */
public final class ReadingsReader {
  private static final Map<String, Counter> COUNTERS =
      Arrays.stream(Counter.values())
          .collect(Collectors.toMap(Counter::seriesName, Function.identity()));

  private ReadingsReader() {}

  public static Readings of(Ledger ledger) {
    return ledger.read(
        sql -> {
          Optional<Instant> pipelineTime = FindingReader.pipelineTime(sql);
          return new Readings(
              pipelineTime.orElse(null),
              counters(sql),
              new FindingReader(sql).open(),
              new HostReader(sql, pipelineTime.orElse(Instant.EPOCH)).all(),
              running(sql));
        });
  }

  private static List<Series> counters(Sql sql) {
    List<Series> all = new ArrayList<>();
    sql.forEach(
        "SELECT id, name, labels, value FROM counters ORDER BY id",
        row -> {
          Counter counter = COUNTERS.get(row.getString(2));
          if (counter != null) {
            List<String> labelValues =
                counter.labelNames().isEmpty()
                    ? List.of()
                    : List.of(row.getString(3).split(Counters.SEPARATOR, -1));
            all.add(new Series(row.getLong(1), counter, labelValues, row.getDouble(4)));
          }
        });
    return all;
  }

  /** A partition with no job left reads zero, and does not vanish. */
  static Map<String, Running> running(Sql sql) {
    Map<String, Running> running = new TreeMap<>();
    sql.texts("SELECT value FROM admitted_labels WHERE label = 'partition'")
        .forEach(partition -> running.put(partition, Running.NOTHING));
    var labels = new Labels(sql);
    sql.forEach(
        """
        SELECT partition_name, count(*), total(ranks), total(cores),
          total(cores * (recent_efficiency IS NOT NULL)), total(cores * recent_efficiency)
        FROM runs WHERE active = 1 GROUP BY partition_name
        """,
        row ->
            running.merge(
                labels.partitionLabel(row.getString(1)),
                new Running(
                    row.getInt(2),
                    row.getLong(3),
                    row.getLong(4),
                    row.getLong(5),
                    row.getDouble(6)),
                Running::plus));
    return running;
  }
}
