package org.laggard.server.ledger;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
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
  private static final String PAGE =
      "SELECT * FROM (SELECT id, %1$s, updated_at FROM runs %%s ORDER BY %1$s DESC, updated_at DESC, id LIMIT :limit + :offset)";

  /** SQLite knows the letter case of ASCII alone. */
  private static final String SEARCH =
      """
      (instr(lower(job), lower(trim(:search))) OR id IN (
        SELECT run FROM aliases WHERE alias = trim(:search) UNION ALL
        SELECT id FROM runs WHERE length(trim(:search)) >= %d
        AND run_id >= lower(trim(:search)) AND run_id < lower(trim(:search)) || char(1114111)))
      """
          .formatted(JobReader.SHORTEST_PREFIX);

  private final StringBuilder conditions = new StringBuilder();
  private final JobFilter filter;
  private final Share share;
  private @Nullable String access;

  private final boolean narrowerThanShare;

  private JobSearch(JobFilter filter, Share share) {
    this.filter = filter;
    this.share = share;
    // The most selective first. NOT INDEXED makes SQLite go by the ids that the subquery gives.
    require("id IN (SELECT run FROM aliases WHERE alias = :job)", filter.job(), "NOT INDEXED");
    require("id IN (SELECT run FROM run_hosts WHERE host = :host)", filter.host(), "NOT INDEXED");
    require("user = :user", filter.user(), "INDEXED BY runs_user");
    narrowerThanShare = access != null;
    require("account = :account", filter.account(), "INDEXED BY runs_account");
    require("application = :application", filter.application(), "INDEXED BY runs_application");
    require("partition_name = :partition", filter.partition(), "INDEXED BY runs_partition");
    // Over all users, one pass through the table beats a look-up for each row.
    require(SEARCH, filter.search(), filter.since() == null ? "NOT INDEXED" : null);
    require("finding_kinds & :kindBit", filter.finding(), null);
    require("updated_at >= :since", filter.since(), null);
    require("started_at < :until", filter.until(), null);
  }

  static List<Long> ids(Handle sql, JobFilter filter, Share share) {
    boolean worst = filter.order() == JobFilter.Order.WORST;
    String parts =
        new JobSearch(filter, share)
            .union(
                PAGE.formatted(worst ? "badness" : "started_at"),
                worst ? "INDEXED BY runs_worst" : "INDEXED BY runs_newest");
    return bound(
            sql, parts + " ORDER BY 2 DESC, 3 DESC, 1 LIMIT :limit OFFSET :offset", filter, share)
        .map((row, context) -> row.getLong("id"))
        .list();
  }

  static int count(Handle sql, JobFilter filter, Share share) {
    String limit = " LIMIT " + JobFilter.MAX_LIMIT + ")";
    String parts =
        new JobSearch(filter, share)
            .union("SELECT * FROM (SELECT id FROM runs %s" + limit, "INDEXED BY runs_newest");
    return bound(sql, "SELECT count(*) FROM (" + parts + limit, filter, share)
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

  /** {@code select} takes the way into the table, with the conditions. */
  private String union(String select, String usualAccess) {
    String held = share.isEverything() ? "" : " AND" + Shares.HOLDS;
    var ways = new ArrayList<String>();
    if (!filter.endedOnly()) {
      ways.add("INDEXED BY runs_active WHERE active = 1" + held);
    }
    if (!filter.runningOnly()) {
      if (share.isEverything() || narrowerThanShare) {
        ways.add((access == null ? usualAccess : access) + " WHERE active = 0" + held);
      } else {
        ways.add("INDEXED BY runs_user WHERE active = 0 AND" + Shares.OWN);
        ways.add("INDEXED BY runs_account WHERE active = 0 AND" + Shares.COORDINATED);
      }
    }
    return ways.stream()
        .map(way -> select.formatted(way + conditions))
        .collect(Collectors.joining(" UNION "));
  }
}
