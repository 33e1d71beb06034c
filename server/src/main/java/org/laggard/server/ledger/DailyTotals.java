package org.laggard.server.ledger;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.laggard.schemas.JobReport;

/**
 * What one transaction changes in the daily totals. A run's hours are spread evenly over the time
 * it ran, and a new report takes the place of the one before, so the totals equal the latest
 * reports.
 */
final class DailyTotals {
  static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

  private static final long LONGEST_RUN_MILLIS = 1000 * DAY_MILLIS;
  private static final String OR_ADD =
      """
      ON CONFLICT DO UPDATE SET
        runs = runs + excluded.runs,
        useful = useful + excluded.useful,
        imbalance = imbalance + excluded.imbalance,
        communication = communication + excluded.communication,
        startup = startup + excluded.startup,
        stall = stall + excluded.stall,
        io = io + excluded.io,
        suspended = suspended + excluded.suspended
      """;

  private record Key(long day, String partition, String account, String application, String user) {
    List<Object> columns() {
      return List.of(day, partition, account, application, user);
    }

    List<List<Object>> byOneName() {
      return List.of(
          List.of("partition_name", partition, day),
          List.of("account", account, day),
          List.of("application", application, day),
          List.of("user", user, day));
    }
  }

  /** The count of runs, then core-milliseconds for each {@link Cause}. */
  private final Map<Key, long[]> runs = new HashMap<>();

  /** Core-milliseconds offered, and busy. */
  private final Map<Long, long[]> nodes = new HashMap<>();

  private interface DayShare {
    void accept(long day, double share);
  }

  void add(JobReport report) {
    change(report, 1);
  }

  void remove(JobReport report) {
    change(report, -1);
  }

  void addNodeTime(long fromMillis, long millis, double offeredSeconds, double busySeconds) {
    spread(
        fromMillis,
        millis,
        (day, share) -> {
          long[] sums = nodes.computeIfAbsent(day, unused -> new long[2]);
          sums[0] += Math.round(1000 * share * offeredSeconds);
          sums[1] += Math.round(1000 * share * busySeconds);
        });
  }

  private void change(JobReport report, int sign) {
    long start = report.getStartedAt().toEpochMilli();
    sums(report, Math.floorDiv(start, DAY_MILLIS))[0] += sign;
    spread(
        start,
        Math.round(1000 * Cause.amount(report.getWallSeconds())),
        (day, share) -> {
          long[] sums = sums(report, day);
          int column = 1;
          for (Cause cause : Cause.values()) {
            sums[column++] +=
                sign * Math.round(1000 * share * cause.coreSeconds(report.getCoreHours()));
          }
        });
  }

  private long[] sums(JobReport report, long day) {
    var key =
        new Key(
            day,
            requireNonNullElse(report.getIdentity().getPartition(), ""),
            requireNonNullElse(report.getIdentity().getAccount(), ""),
            requireNonNullElse(report.getApplication(), ""),
            RunColumns.user(report.getIdentity()));
    return runs.computeIfAbsent(key, unused -> new long[1 + Cause.values().length]);
  }

  private static void spread(long start, long millis, DayShare each) {
    long length = Math.max(1, Math.min(millis, LONGEST_RUN_MILLIS));
    long end = start + length;
    for (long day = Math.floorDiv(start, DAY_MILLIS); day * DAY_MILLIS < end; day++) {
      long overlap = Math.min(end, (day + 1) * DAY_MILLIS) - Math.max(start, day * DAY_MILLIS);
      each.accept(day, (double) overlap / length);
    }
  }

  void flush(Sql sql) {
    Map<List<Object>, long[]> byOneName = new HashMap<>();
    runs.forEach(
        (key, sums) -> {
          addTo(sql, "daily", key.columns(), sums);
          for (List<Object> single : key.byOneName()) {
            long[] total = byOneName.computeIfAbsent(single, unused -> new long[sums.length]);
            Arrays.setAll(total, column -> total[column] + sums[column]);
          }
        });
    byOneName.forEach((key, sums) -> addTo(sql, "daily_by", key, sums));
    nodes.forEach(
        (day, sums) ->
            sql.update(
                """
                INSERT INTO daily_nodes VALUES (?, ?, ?)
                ON CONFLICT DO UPDATE SET
                  offered = offered + excluded.offered, busy = busy + excluded.busy
                """,
                day,
                sums[0],
                sums[1]));
  }

  private static void addTo(Sql sql, String table, List<Object> key, long[] sums) {
    Object[] values = Stream.concat(key.stream(), Arrays.stream(sums).boxed()).toArray();
    sql.update(
        "INSERT INTO " + table + " VALUES (?" + ", ?".repeat(values.length - 1) + ") " + OR_ADD,
        values);
  }
}
