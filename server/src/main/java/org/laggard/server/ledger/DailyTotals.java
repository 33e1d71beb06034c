package org.laggard.server.ledger;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.laggard.report.api.Owners;
import org.laggard.schemas.JobReport;

/**
 * What one transaction changes in the daily totals. A run's hours are spread evenly over the time
 * it ran, and a new report takes the place of the one before, so the totals equal the latest
 * reports.
 */
final class DailyTotals {
  /** The count of runs, then core-milliseconds for each cause. */
  static final List<String> RUN_COLUMNS =
      Stream.concat(Stream.of("runs"), Causes.NAMES.stream()).toList();

  private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();
  private static final long LONGEST_RUN_MILLIS = 1000 * DAY_MILLIS;

  private final Sums byAllNames =
      new Sums("daily", "day, partition_name, account, application, user", RUN_COLUMNS);
  private final Sums byOneName = new Sums("daily_by", "day, dimension, name", RUN_COLUMNS);
  private final Sums nodes = new Sums("daily_nodes", "day", List.of("offered", "busy"));

  /** A sign of -1 takes back what the report once added. */
  void addRun(JobReport report, int sign) {
    String partition = requireNonNullElse(report.getIdentity().getPartition(), "");
    String account = requireNonNullElse(report.getIdentity().getAccount(), "");
    String application = requireNonNullElse(report.getApplication(), "");
    String user = Owners.name(report.getIdentity());
    long start = report.getStartedAt().toEpochMilli();
    spread(
        start,
        Math.round(1000 * Causes.amount(report.getWallSeconds())),
        (day, share) -> {
          long[] amounts = new long[RUN_COLUMNS.size()];
          amounts[0] = day == Math.floorDiv(start, DAY_MILLIS) ? sign : 0;
          for (int column = 1; column < amounts.length; column++) {
            double seconds = Causes.coreSeconds(report.getCoreHours(), RUN_COLUMNS.get(column));
            amounts[column] = sign * Math.round(1000 * share * seconds);
          }
          byAllNames.add(List.of(day, partition, account, application, user), amounts);
          byOneName.add(List.of(day, "partition_name", partition), amounts);
          byOneName.add(List.of(day, "account", account), amounts);
          byOneName.add(List.of(day, "application", application), amounts);
          byOneName.add(List.of(day, "user", user), amounts);
        });
  }

  void addNodeTime(long fromMillis, long millis, double offeredSeconds, double busySeconds) {
    spread(
        fromMillis,
        millis,
        (day, share) ->
            nodes.add(
                List.of(day),
                Math.round(1000 * share * offeredSeconds),
                Math.round(1000 * share * busySeconds)));
  }

  private static void spread(long start, long millis, BiConsumer<Long, Double> dayAndShare) {
    long length = Math.max(1, Math.min(millis, LONGEST_RUN_MILLIS));
    long end = start + length;
    for (long day = Math.floorDiv(start, DAY_MILLIS); day * DAY_MILLIS < end; day++) {
      long overlap = Math.min(end, (day + 1) * DAY_MILLIS) - Math.max(start, day * DAY_MILLIS);
      dayAndShare.accept(day, (double) overlap / length);
    }
  }

  void flush(Handle sql) {
    List.of(byAllNames, byOneName, nodes).forEach(table -> table.flush(sql));
  }

  /** Additions to one table, gathered so that each row is written once. */
  private static final class Sums {
    private final String upsert;
    private final Map<List<Object>, long[]> rows = new HashMap<>();

    Sums(String table, String keyColumns, List<String> sumColumns) {
      String columns = keyColumns + ", " + String.join(", ", sumColumns);
      String additions = String.join(", ", sumColumns).replaceAll("\\w+", "$0 = $0 + excluded.$0");
      upsert =
          "INSERT INTO %s (%s) VALUES (%s) ON CONFLICT DO UPDATE SET %s"
              .formatted(table, columns, columns.replaceAll("\\w+", "?"), additions);
    }

    void add(List<Object> key, long... amounts) {
      long[] sums = rows.computeIfAbsent(key, unused -> new long[amounts.length]);
      Arrays.setAll(sums, column -> sums[column] + amounts[column]);
    }

    void flush(Handle sql) {
      PreparedBatch batch = sql.prepareBatch(upsert);
      rows.forEach(
          (key, sums) ->
              batch.add(Stream.concat(key.stream(), Arrays.stream(sums).boxed()).toArray()));
      batch.execute();
    }
  }
}
