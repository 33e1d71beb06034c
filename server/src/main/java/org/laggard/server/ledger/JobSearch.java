package org.laggard.server.ledger;

import java.util.List;
import java.util.function.BiFunction;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;
import org.laggard.report.api.JobFilter;
import org.laggard.report.api.Share;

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

  /** SQLite knows the letter case of ASCII alone. */
  private static final String SEARCH =
      """
      (instr(lower(job), lower(trim(:search))) OR substr(run_id, 1, length(trim(:search))) = lower(trim(:search))
      AND length(trim(:search)) >= 6 OR id IN (SELECT run FROM aliases WHERE alias = trim(:search)))
      """;

  private final StringBuilder conditions = new StringBuilder();
  private @Nullable String access;

  private JobSearch(JobFilter filter, Share share) {
    // The most selective first. NOT INDEXED makes SQLite go by the ids that the subquery gives.
    require("id IN (SELECT run FROM aliases WHERE alias = :job)", filter.job(), "NOT INDEXED");
    require("id IN (SELECT run FROM run_hosts WHERE host = :host)", filter.host(), "NOT INDEXED");
    require("user = :user", filter.user(), "INDEXED BY runs_user");
    require(Shares.OWN, share.user(), "INDEXED BY runs_user");
    require("account = :account", filter.account(), "INDEXED BY runs_account");
    require("application = :application", filter.application(), "INDEXED BY runs_application");
    require("partition_name = :partition", filter.partition(), "INDEXED BY runs_partition");
    // No index holds names. One pass through the table beats a look-up for each row.
    require(SEARCH, filter.search(), filter.since() == null ? "NOT INDEXED" : null);
    require("finding_kinds & :kindBit", filter.finding(), null);
    require("updated_at >= :since", filter.since(), null);
    require("started_at < :until", filter.until(), null);
  }

  static List<Long> ids(Handle sql, JobFilter filter, Share share) {
    return bound(sql, new JobSearch(filter, share).query(filter), filter, share)
        .map((row, context) -> row.getLong("id"))
        .list();
  }

  static int count(Handle sql, JobFilter filter, Share share) {
    var search = new JobSearch(filter, share);
    String parts =
        search.parts(
            filter,
            "INDEXED BY runs_newest",
            (index, active) ->
                "SELECT 1 FROM runs %s WHERE active = %d%s "
                    .formatted(index, active, search.conditions));
    return bound(
            sql,
            "SELECT count(*) FROM (%s LIMIT %d)".formatted(parts, JobFilter.MAX_LIMIT),
            filter,
            share)
        .mapTo(int.class)
        .one();
  }

  private static Query bound(Handle sql, String query, JobFilter filter, Share share) {
    return Shares.query(sql, query, share)
        .bindMethods(filter)
        .bind("kindBit", filter.finding() == null ? 0 : RunColumns.bit(filter.finding()));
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
    return parts(
            filter, sorted, (index, active) -> PART.formatted(first, index, active, conditions))
        + "ORDER BY 2 DESC, 3 DESC, 1 LIMIT :limit OFFSET :offset";
  }

  /** {@code part} is given the way into the table, and the value of {@code active}. */
  private String parts(
      JobFilter filter, String usualAccess, BiFunction<String, Integer, String> part) {
    if (filter.runningOnly()) {
      return part.apply("INDEXED BY runs_active", 1);
    }
    String ended = part.apply(access == null ? usualAccess : access, 0);
    return filter.endedOnly()
        ? ended
        : part.apply("INDEXED BY runs_active", 1) + "UNION ALL " + ended;
  }
}
