package org.laggard.server.ledger;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.laggard.report.api.JobFilter;

/**
 * Finds the runs that match a filter. Active and ended runs are searched apart and then merged, the
 * ended ones through the index that narrows them most.
 */
final class JobSearch {
  private final JobFilter filter;
  private final StringBuilder conditions = new StringBuilder();
  private final List<Object> values = new ArrayList<>();
  private @Nullable String access;

  private JobSearch(JobFilter filter) {
    this.filter = filter;
    // The most selective first. NOT INDEXED makes SQLite go by the ids that the subquery gives.
    require("id IN (SELECT run FROM aliases WHERE alias = ?)", filter.job(), "NOT INDEXED");
    require("id IN (SELECT run FROM run_hosts WHERE host = ?)", filter.host(), "NOT INDEXED");
    require("user = ?", filter.user(), "INDEXED BY runs_user");
    require("account = ?", filter.account(), "INDEXED BY runs_account");
    require("application = ?", filter.application(), "INDEXED BY runs_application");
    require("partition_name = ?", filter.partition(), "INDEXED BY runs_partition");
    if (filter.finding() != null) {
      require("finding_kinds & ?", RunColumns.bit(filter.finding()), null);
    }
    if (filter.since() != null) {
      require("updated_at >= ?", filter.since().toEpochMilli(), null);
    }
    if (filter.until() != null) {
      require("started_at < ?", filter.until().toEpochMilli(), null);
    }
  }

  static List<Long> ids(Sql sql, JobFilter filter) {
    return new JobSearch(filter).run(sql);
  }

  private void require(String condition, @Nullable Object value, @Nullable String bestAccess) {
    if (value != null) {
      values.add(value);
      conditions.append(" AND ").append(condition.replace("?", "?" + values.size()));
      access = access == null ? bestAccess : access;
    }
  }

  private List<Long> run(Sql sql) {
    boolean worst = filter.order() == JobFilter.Order.WORST;
    String first = worst ? "badness" : "started_at";
    String sorted = worst ? "INDEXED BY runs_worst" : "INDEXED BY runs_newest";
    int limit = values.size() + 1;
    String part =
        "SELECT * FROM (SELECT id, %1$s, updated_at FROM runs %2$s WHERE active = %3$d%4$s"
            + " ORDER BY %1$s DESC, updated_at DESC, id LIMIT ?%5$d + ?%6$d)";
    String query = part.formatted(first, "INDEXED BY runs_active", 1, conditions, limit, limit + 1);
    if (!filter.runningOnly()) {
      String ended = access == null ? sorted : access;
      query += " UNION ALL " + part.formatted(first, ended, 0, conditions, limit, limit + 1);
    }
    values.add(filter.limit());
    values.add(filter.offset());
    return sql.numbers(
        query + " ORDER BY 2 DESC, 3 DESC, 1 LIMIT ?%d OFFSET ?%d".formatted(limit, limit + 1),
        values.toArray());
  }
}
