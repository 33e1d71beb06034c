package org.laggard.server.ledger;

import java.time.Duration;
import java.util.function.ToLongFunction;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.laggard.alerts.metrics.Counter;
import org.laggard.schemas.Heartbeat;
import org.laggard.schemas.NodeHeard;

/** Keeps each host's latest heartbeat, and counts what happened since the one before. */
final class HostWriter {
  private static final Duration LEAST_SILENCE = Duration.ofSeconds(30);
  private static final int MISSED_INTERVALS = 3;

  private final Handle sql;
  private final DailyTotals daily;
  private final Counters counters;

  HostWriter(Handle sql, DailyTotals daily, Counters counters) {
    this.sql = sql;
    this.daily = daily;
    this.counters = counters;
  }

  void add(NodeHeard heard) {
    NodeHeard previous =
        sql.select("SELECT heard FROM nodes WHERE host = ?", heard.getHost())
            .mapTo(NodeHeard.class)
            .findOne()
            .orElse(null);
    if (previous != null && !heard.getHeardAt().isAfter(previous.getHeardAt())) {
      return;
    }
    if (previous == null && isFromBeforeRetirement(heard)) {
      return;
    }
    if (previous != null && !previous.getHeartbeat().getLeaving()) {
      countNodeTime(previous, heard);
    }
    long dropped = growth(previous, heard, Heartbeat::getDroppedRecords);
    counters.add(Counter.DROPPED_RECORDS, (double) dropped);
    counters.add(
        Counter.REFUSED_FILES, (double) growth(previous, heard, Heartbeat::getRefusedFiles));
    counters.add(Counter.FAILED_STEPS, (double) growth(previous, heard, Heartbeat::getFailedSteps));
    store(heard, dropped > 0);
  }

  private boolean isFromBeforeRetirement(NodeHeard heard) {
    String query = "SELECT count(*) FROM retired WHERE host = ? AND heard_at >= ?";
    return sql.select(query, heard.getHost(), heard.getHeardAt()).mapTo(boolean.class).one();
  }

  private void store(NodeHeard heard, boolean dropped) {
    long heardAt = heard.getHeardAt().toEpochMilli();
    long patienceMillis =
        Math.max(LEAST_SILENCE.toMillis(), (long) MISSED_INTERVALS * heard.getIntervalMillis());
    sql.execute(
        """
        INSERT INTO nodes VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
          heard_at = excluded.heard_at, dropped_at = max(dropped_at, excluded.dropped_at),
          silent_after = excluded.silent_after, leaving = excluded.leaving, cores = excluded.cores,
          observed_cores = excluded.observed_cores, heard = excluded.heard
        """,
        heard.getHost(),
        heardAt,
        dropped ? heardAt : 0,
        heardAt + patienceMillis,
        heard.getHeartbeat().getLeaving(),
        heard.getHeartbeat().getNode().getCores(),
        heard.getHeartbeat().getObservedCores(),
        heard);
  }

  /** A silence counts as time offered and not observed. Time after a goodbye does not count. */
  private void countNodeTime(NodeHeard previous, NodeHeard heard) {
    long millis = Duration.between(previous.getHeardAt(), heard.getHeardAt()).toMillis();
    double offered = Causes.amount(millis / 1e3 * heard.getHeartbeat().getNode().getCores());
    Long busyBefore = previous.getHeartbeat().getNode().getBusyCpuNanos();
    Long busyNow = heard.getHeartbeat().getNode().getBusyCpuNanos();
    double busy =
        busyBefore == null || busyNow == null
            ? 0
            : Math.min(offered, Causes.amount((busyNow - busyBefore) / 1e9));
    counters.add(Counter.NODE_CORE_SECONDS, offered);
    counters.add(Counter.NODE_BUSY_CORE_SECONDS, busy);
    daily.addNodeTime(previous.getHeardAt().toEpochMilli(), millis, offered, busy);
  }

  /** An agent's counters start again with it. */
  private static long growth(
      @Nullable NodeHeard previous, NodeHeard heard, ToLongFunction<Heartbeat> counter) {
    long before =
        previous != null && previous.getAgentStartMillis() == heard.getAgentStartMillis()
            ? counter.applyAsLong(previous.getHeartbeat())
            : 0;
    return Math.max(0, counter.applyAsLong(heard.getHeartbeat()) - before);
  }
}
