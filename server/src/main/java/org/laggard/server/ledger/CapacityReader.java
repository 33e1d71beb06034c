package org.laggard.server.ledger;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.laggard.report.api.Capacity;
import org.laggard.report.api.CapacityQuery;
import org.laggard.schemas.CoreHours;

/** Adds up the daily totals. */
final class CapacityReader {
  private static final double MILLIS_PER_HOUR = 3.6e6;
  private static final String SUMS =
      """
      , total(runs), total(useful), total(imbalance), total(communication), total(startup),
      total(stall), total(io), total(suspended)
      """;
  private static final String FILTERS =
      """
      FROM daily WHERE day BETWEEN ?1 AND ?2
      AND (?3 IS NULL OR partition_name = ?3) AND (?4 IS NULL OR account = ?4)
      AND (?5 IS NULL OR application = ?5) AND (?6 IS NULL OR user = ?6)
      GROUP BY 1
      """;
  private static final String BY_ONE_NAME =
      "FROM daily_by WHERE day BETWEEN ? AND ? AND dimension = ? GROUP BY 1";

  private final Sql sql;
  private final CapacityQuery query;
  private final long from;
  private final long to;

  private record NodeHours(double offered, double busy) {
    static final NodeHours NONE = new NodeHours(0, 0);

    NodeHours plus(NodeHours other) {
      return new NodeHours(offered + other.offered, busy + other.busy);
    }
  }

  CapacityReader(Sql sql, CapacityQuery query) {
    this.sql = sql;
    this.query = query;
    this.from = query.from().toEpochDay();
    this.to = query.to().toEpochDay();
  }

  Capacity read() {
    Map<Long, Capacity.Usage> usage = usageByDay(isFiltered());
    Map<Long, Capacity.Usage> unfiltered = isFiltered() ? usageByDay(false) : usage;
    Map<Long, NodeHours> nodes = nodeHoursByDay();
    var recorded = new TreeSet<>(unfiltered.keySet());
    recorded.addAll(nodes.keySet());
    Capacity.Usage nothing = sum(List.of());
    List<Capacity.Day> days = new ArrayList<>();
    for (long day : recorded) {
      days.add(
          new Capacity.Day(
              LocalDate.ofEpochDay(day),
              usage.getOrDefault(day, nothing),
              observed(
                  nodes.getOrDefault(day, NodeHours.NONE), unfiltered.getOrDefault(day, nothing))));
    }
    List<Capacity.Group> groups = groups();
    List<Capacity.Usage> rest =
        groups.stream().skip(query.limit()).map(Capacity.Group::usage).toList();
    return new Capacity(
        query.from(),
        query.to(),
        query.by(),
        sum(usage.values()),
        observed(
            nodes.values().stream().reduce(NodeHours.NONE, NodeHours::plus),
            sum(unfiltered.values())),
        groups.stream().limit(query.limit()).toList(),
        rest.isEmpty() ? null : sum(rest),
        days);
  }

  private boolean isFiltered() {
    return query.partition() != null
        || query.account() != null
        || query.application() != null
        || query.user() != null;
  }

  /** Sums by {@code day}, or by the column of one of the four names. */
  private void forEachSum(String column, boolean filtered, Sql.Visitor visitor) {
    if (filtered) {
      sql.forEach(
          "SELECT " + column + SUMS + FILTERS,
          visitor,
          from,
          to,
          query.partition(),
          query.account(),
          query.application(),
          query.user());
    } else if (column.equals("day")) {
      // Any one dimension holds all the hours, and this one has the fewest rows.
      sql.forEach("SELECT day" + SUMS + BY_ONE_NAME, visitor, from, to, "partition_name");
    } else {
      sql.forEach("SELECT name" + SUMS + BY_ONE_NAME, visitor, from, to, column);
    }
  }

  private Map<Long, Capacity.Usage> usageByDay(boolean filtered) {
    Map<Long, Capacity.Usage> days = new HashMap<>();
    forEachSum("day", filtered, row -> days.put(row.getLong(1), usage(row)));
    return days;
  }

  private List<Capacity.Group> groups() {
    String column =
        switch (query.by()) {
          case PARTITION -> "partition_name";
          case ACCOUNT -> "account";
          case APPLICATION -> "application";
          case USER -> "user";
        };
    List<Capacity.Group> groups = new ArrayList<>();
    forEachSum(
        column,
        isFiltered(),
        row -> {
          String name = row.getString(1);
          groups.add(new Capacity.Group(name.isEmpty() ? null : name, usage(row)));
        });
    // A run that learned its application's name late has left a row of zeros behind.
    groups.removeIf(group -> group.usage().runs() == 0 && group.usage().efficiency() == null);
    groups.sort(
        Comparator.comparingDouble(
            group -> group.usage().coreHours().getUseful() - group.usage().coreHours().getUsed()));
    return groups;
  }

  private Map<Long, NodeHours> nodeHoursByDay() {
    Map<Long, NodeHours> days = new HashMap<>();
    sql.forEach(
        "SELECT day, offered, busy FROM daily_nodes WHERE day BETWEEN ? AND ?",
        row -> days.put(row.getLong(1), new NodeHours(hours(row, 2), hours(row, 3))),
        from,
        to);
    return days;
  }

  /** Ranks that share cores can use more than the nodes offer, and all of it was observed. */
  private static Capacity.Observed observed(NodeHours nodes, Capacity.Usage usage) {
    return new Capacity.Observed(
        nodes.offered(),
        nodes.busy(),
        nodes.offered() > 0 ? Math.min(1, usage.coreHours().getUsed() / nodes.offered()) : null);
  }

  private static Capacity.Usage usage(ResultSet row) throws SQLException {
    double[] parts = new double[Cause.values().length];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = hours(row, 3 + i);
    }
    return usage(row.getLong(2), parts);
  }

  private static Capacity.Usage sum(Collection<Capacity.Usage> all) {
    double[] parts = new double[Cause.values().length];
    for (Capacity.Usage usage : all) {
      int i = 0;
      for (Cause cause : Cause.values()) {
        parts[i++] += cause.coreSeconds(usage.coreHours()) / 3600;
      }
    }
    return usage(all.stream().mapToLong(Capacity.Usage::runs).sum(), parts);
  }

  private static Capacity.Usage usage(long runs, double[] parts) {
    double used = Arrays.stream(parts).sum();
    return new Capacity.Usage(
        runs,
        new CoreHours(used, parts[0], parts[1], parts[2], parts[3], parts[4], parts[5], parts[6]),
        used > 0 ? parts[0] / used : null);
  }

  private static double hours(ResultSet row, int column) throws SQLException {
    return row.getDouble(column) / MILLIS_PER_HOUR;
  }
}
