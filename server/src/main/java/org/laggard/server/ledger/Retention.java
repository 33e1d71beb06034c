package org.laggard.server.ledger;

import java.time.Duration;
import java.time.Instant;
import org.jdbi.v3.core.Handle;

/** Deletes what has grown old. Daily totals and counters stay. */
public final class Retention {
  /** A host that has not been heard for this long counts as retired. */
  static final Duration NODE_RETIRES_AFTER = Duration.ofDays(14);

  /** Where sacct does not answer, questions would pile up. */
  private static final Duration QUESTIONS_LAPSE_AFTER = Duration.ofDays(3);

  private static final int ROWS_PER_STEP = 500;

  private Retention() {}

  /**
   * Takes a small step, so that new records do not wait behind it.
   *
   * @return whether more is left to delete
   */
  public static boolean step(Ledger ledger, Duration retention) {
    return ledger.transact(
        sql -> {
          // The earlier of two clocks, so that one which jumps ahead cannot wipe the history.
          long now =
              Math.min(
                  ledger.clock().millis(),
                  FindingReader.pipelineTime(sql).orElse(Instant.EPOCH).toEpochMilli());
          sql.execute("DELETE FROM nodes WHERE heard_at < ?", now - NODE_RETIRES_AFTER.toMillis());
          sql.execute(
              "DELETE FROM slurm_questions WHERE due_at < ?",
              now - QUESTIONS_LAPSE_AFTER.toMillis());
          sql.execute(
              "DELETE FROM warnings WHERE sent_at < ?", now - BatchReader.LONGEST_JOB_MILLIS);
          return deleteBefore(sql, now - retention.toMillis());
        });
  }

  private static boolean deleteBefore(Handle sql, long horizon) {
    sql.execute("UPDATE cluster SET expired_before = max(expired_before, ?)", horizon);
    sql.execute("DELETE FROM findings WHERE run IS NULL AND resolved_at < ?", horizon);
    sql.execute("DELETE FROM node_changes WHERE made_at < ?", horizon);
    int runs =
        sql.execute(
            """
            DELETE FROM runs WHERE id IN (
              SELECT id FROM runs INDEXED BY runs_newest
              WHERE active = 0 AND started_at < ? AND updated_at < ? LIMIT ?)
            """,
            horizon,
            horizon,
            ROWS_PER_STEP);
    int details = deleteRunless(sql, "details", horizon);
    int digests = deleteRunless(sql, "digests", horizon);
    return runs == ROWS_PER_STEP || details == ROWS_PER_STEP || digests == ROWS_PER_STEP;
  }

  private static int deleteRunless(Handle sql, String table, long horizon) {
    return sql.execute(
        """
        DELETE FROM %1$s WHERE rowid IN (
          SELECT rowid FROM %1$s
          WHERE received_at < ? AND run_id NOT IN (SELECT run_id FROM runs) LIMIT ?)
        """
            .formatted(table),
        horizon,
        ROWS_PER_STEP);
  }
}
