package org.laggard.alerts.ledger;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.laggard.alerts.api.JobFinding;
import org.laggard.alerts.api.Node;
import org.laggard.schemas.NodeHeard;

/**
 * All that one scrape shows, read at one moment.
 *
 * @param pipelineTime how far the pipeline has got. Hosts are judged by it, so that a pipeline that
 *     lags does not make them look silent.
 * @param running by the partition's label value
 */
public record Readings(
    @Nullable Instant pipelineTime,
    List<Series> counters,
    List<OpenFinding> findings,
    List<Host> hosts,
    Map<String, Running> running) {

  private static final Map<String, Counter> COUNTERS =
      Arrays.stream(Counter.values())
          .collect(Collectors.toMap(Counter::seriesName, Function.identity()));

  /** A series made later has a higher id. */
  public record Series(long id, Counter counter, List<String> labelValues, double value) {}

  public record OpenFinding(JobFinding about, String jobId) {}

  /** {@code droppedAt} is when its agent last lost a record, or 1970. */
  public record Host(NodeHeard heard, Node.State state, Instant droppedAt) {}

  /** {@code measuredCores} are those of the jobs whose recent efficiency is known. */
  public record Running(int jobs, long ranks, long cores, long measuredCores, double usefulCores) {
    static final Running NOTHING = new Running(0, 0, 0, 0, 0);

    Running plus(Running other) {
      return new Running(
          jobs + other.jobs,
          ranks + other.ranks,
          cores + other.cores,
          measuredCores + other.measuredCores,
          usefulCores + other.usefulCores);
    }
  }

  public static Readings of(Ledger ledger) {
    return ledger.read(
        sql -> {
          Optional<Instant> pipelineTime = FindingReader.pipelineTime(sql);
          return new Readings(
              pipelineTime.orElse(null),
              counters(sql),
              new FindingReader(sql).open(),
              new NodeReader(sql, pipelineTime.orElse(Instant.EPOCH)).all(),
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
