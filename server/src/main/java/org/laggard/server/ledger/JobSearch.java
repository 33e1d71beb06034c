package org.laggard.server.ledger;

import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.laggard.report.api.JobFilter;

/**
 * Finds the runs that match a filter. Active and ended runs are searched apart and then merged, the
 * ended ones through the index that narrows them most.
 */
final class JobSearch {
  private static final String PART =
      """
      SELECT * FROM (SELECT id, %1$s, updated_at FROM runs %2$s WHERE active = %3$d%4$s
      ORDER BY %1$s DESC, updated_at DESC, id LIMIT :limit + :offset)
      """;

  private final StringBuilder conditions = new StringBuilder();
  private @Nullable String access;

  private JobSearch(JobFilter filter) {
    // The most selective first. NOT INDEXED makes SQLite go by the ids that the subquery gives.
    require("id IN (SELECT run FROM aliases WHERE alias = :job)", filter.job(), "NOT INDEXED");
    require("id IN (SELECT run FROM run_hosts WHERE host = :host)", filter.host(), "NOT INDEXED");
    require("user = :user", filter.user(), "INDEXED BY runs_user");
    require("account = :account", filter.account(), "INDEXED BY runs_account");
    require("application = :application", filter.application(), "INDEXED BY runs_application");
    require("partition_name = :partition", filter.partition(), "INDEXED BY runs_partition");
    require("finding_kinds & :kindBit", filter.finding(), null);
    require("updated_at >= :since", filter.since(), null);
    require("started_at < :until", filter.until(), null);
  }

  static List<Long> ids(Handle sql, JobFilter filter) {
    return sql.createQuery(new JobSearch(filter).query(filter))
        .bindMethods(filter)
        .bind("kindBit", filter.finding() == null ? 0 : RunColumns.bit(filter.finding()))
        .map((row, context) -> row.getLong("id"))
        .list();
  }

  private void require(String condition, @Nullable Object value, @Nullable String bestAccess) {
    if (value != null) {
      conditions.append(" AND ").append(condition);
      access = access == null ? bestAccess : access;
    }
  }

  private String query(JobFilter filter) {
    boolean worst = filter.order() == JobFilter.Order.WORST;
    String first = worst ? "badness" : "started_at";
    String sorted = worst ? "INDEXED BY runs_worst" : "INDEXED BY runs_newest";
    String query = PART.formatted(first, "INDEXED BY runs_active", 1, conditions);
    if (!filter.runningOnly()) {
      query +=
          "UNION ALL " + PART.formatted(first, access == null ? sorted : access, 0, conditions);
    }
    return query + "ORDER BY 2 DESC, 3 DESC, 1 LIMIT :limit OFFSET :offset";
  }
}
