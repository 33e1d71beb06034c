package org.laggard.server.ledger;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;
import org.laggard.report.api.Capacity;
import org.laggard.report.api.CapacityQuery;
import org.laggard.report.api.Share;
import org.laggard.report.content.Gains;
import org.laggard.schemas.CoreHours;
import org.laggard.schemas.codec.RecordJson;

/** Adds up the daily totals. */
final class CapacityReader {
  private static final double MILLIS_PER_HOUR = 3.6e6;
  private static final String SUMS =
      String.join(", ", DailyTotals.RUN_COLUMNS).replaceAll("\\w+", "total($0) AS $0");
  private static final String FILTERED =
      """
      SELECT %s AS name, %s FROM daily WHERE day BETWEEN :from AND :to
      AND (:partition IS NULL OR partition_name = :partition)
      AND (:account IS NULL OR account = :account) AND (:user IS NULL OR user = :user)
      AND (:application IS NULL OR application = :application) AND %s GROUP BY 1
      """;
  private static final String UNFILTERED =
      """
      SELECT %s AS name, %s FROM daily_by
      WHERE day BETWEEN :from AND :to AND dimension = :dimension GROUP BY 1
      """;

  private final Handle sql;
  private final CapacityQuery query;
  private final Share share;

  private record NodeHours(double offered, double busy) {
    static final NodeHours NONE = new NodeHours(0, 0);

    NodeHours plus(NodeHours other) {
      return new NodeHours(offered + other.offered, busy + other.busy);
    }
  }

  CapacityReader(Handle sql, CapacityQuery query, Share share) {
    this.share = share;
    this.sql = sql;
    this.query = query;
  }

  Capacity read() {
    Map<Long, Capacity.Usage> usage = usageByDay(isFiltered());
    Map<Long, Capacity.Usage> unfiltered =
        isFiltered() && share.isEverything() ? usageByDay(false) : usage;
    Map<Long, NodeHours> nodes = share.isEverything() ? nodeHoursByDay() : Map.of();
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
    List<Capacity.Group> before = new CapacityReader(sql, query.previous(), share).groups();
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
        days,
        before.isEmpty() ? null : sum(before.stream().map(Capacity.Group::usage).toList()),
        Gains.of(groups, before));
  }

  private boolean isFiltered() {
    return !share.isEverything()
        || query.partition() != null
        || query.account() != null
        || query.application() != null
        || query.user() != null;
  }

  private Query inPeriod(String select) {
    return Shares.query(sql, select, share)
        .bind("from", query.from().toEpochDay())
        .bind("to", query.to().toEpochDay());
  }

  private Map<Long, Capacity.Usage> usageByDay(boolean filtered) {
    // Any one dimension holds all the hours, and this one has the fewest rows.
    return sums("day", "partition_name", filtered)
        .map((row, context) -> Map.entry(row.getLong("name"), usage(row)))
        .collectToMap(Map.Entry::getKey, Map.Entry::getValue);
  }

  /** By {@code day}, or by the dimension, which is the column of one of the four names. */
  private Query sums(String by, String dimension, boolean filtered) {
    return filtered
        ? inPeriod(
                FILTERED.formatted(
                    by,
                    SUMS,
                    share.isEverything() || !share.accounts().isEmpty()
                        ? Shares.HOLDS
                        : Shares.OWN))
            .bindMethods(query)
        : inPeriod(UNFILTERED.formatted(by.equals(dimension) ? "name" : by, SUMS))
            .bind("dimension", dimension);
  }

  private List<Capacity.Group> groups() {
    String column =
        query.by() == CapacityQuery.Group.PARTITION
            ? "partition_name"
            : RecordJson.name(query.by());
    List<Capacity.Group> groups =
        sums(column, column, isFiltered()).map(CapacityReader::group).list();
    // A run that learned its application's name late has left a row of zeros behind.
    groups.removeIf(group -> group.usage().runs() == 0 && group.usage().efficiency() == null);
    groups.sort(
        Comparator.comparingDouble(
            group -> group.usage().coreHours().getUseful() - group.usage().coreHours().getUsed()));
    return groups;
  }

  private static Capacity.Group group(ResultSet row, StatementContext context) throws SQLException {
    String name = row.getString("name");
    return new Capacity.Group(name.isEmpty() ? null : name, usage(row));
  }

  private Map<Long, NodeHours> nodeHoursByDay() {
    return inPeriod("SELECT day, offered, busy FROM daily_nodes WHERE day BETWEEN :from AND :to")
        .map(
            (row, context) ->
                Map.entry(
                    row.getLong("day"), new NodeHours(hours(row, "offered"), hours(row, "busy"))))
        .collectToMap(Map.Entry::getKey, Map.Entry::getValue);
  }

  /** Ranks that share cores can use more than the nodes offer, and all of it was observed. */
  private Capacity.@Nullable Observed observed(NodeHours nodes, Capacity.Usage usage) {
    return !share.isEverything()
        ? null
        : new Capacity.Observed(
            nodes.offered(),
            nodes.busy(),
            nodes.offered() > 0
                ? Math.min(1, usage.coreHours().getUsed() / nodes.offered())
                : null);
  }

  private static Capacity.Usage usage(ResultSet row) throws SQLException {
    var hours = new CoreHours();
    for (String cause : Causes.NAMES) {
      hours.put(cause, hours(row, cause));
    }
    return usage(row.getLong("runs"), hours);
  }

  private static Capacity.Usage sum(Collection<Capacity.Usage> all) {
    var hours = new CoreHours();
    for (String cause : Causes.NAMES) {
      hours.put(
          cause,
          all.stream()
              .map(usage -> Causes.coreSeconds(usage.coreHours(), cause) / 3600)
              .reduce(0.0, Double::sum));
    }
    return usage(all.stream().mapToLong(Capacity.Usage::runs).sum(), hours);
  }

  private static Capacity.Usage usage(long runs, CoreHours hours) {
    double used = Causes.NAMES.stream().mapToDouble(cause -> (Double) hours.get(cause)).sum();
    hours.setUsed(used);
    return new Capacity.Usage(runs, hours, used > 0 ? hours.getUseful() / used : null);
  }

  private static double hours(ResultSet row, String column) throws SQLException {
    return row.getDouble(column) / MILLIS_PER_HOUR;
  }
}
