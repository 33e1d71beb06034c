package org.laggard.server.ledger;

import java.time.Duration;
import java.time.Instant;
import org.jdbi.v3.core.Handle;

/**
 * Deletes what has grown old. Daily totals and counters stay.
 *
 * @param age how long a run is kept after its end
 * @param ledgerBytes the size beyond which the oldest runs go sooner
 */
public record Retention(Duration age, long ledgerBytes) {
  /** A host that has not been heard for this long counts as retired. */
  static final Duration NODE_RETIRES_AFTER = Duration.ofDays(14);

  /** Where sacct does not answer, questions would pile up. */
  private static final Duration QUESTIONS_LAPSE_AFTER = Duration.ofDays(3);

  private static final int ROWS_PER_STEP = 500;

  /** Whatever the size, a job's owner has this long to read its report. */
  private static final Duration LEAST_AGE = Duration.ofHours(1);

  /** Room for the write-ahead log, and for what comes in until the next tidying. */
  private static final double FULL_SHARE = 0.9;

  public Retention(Duration age) {
    this(age, Long.MAX_VALUE);
  }

  /**
   * Takes a small step, so that new records do not wait behind it.
   *
   * @return whether more is left to delete
   */
  public boolean step(Ledger ledger) {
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
          return deleteBefore(sql, now - age.toMillis())
              || makeRoom(sql, now - LEAST_AGE.toMillis());
        });
  }

  private boolean makeRoom(Handle sql, long latestHorizon) {
    long usedBytes =
        sql.select(
                "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size")
            .mapTo(long.class)
            .one();
    if (usedBytes < FULL_SHARE * ledgerBytes) {
      return false;
    }
    long expired = sql.select("SELECT expired_before FROM cluster").mapTo(long.class).one();
    if (deleteBefore(sql, expired)) {
      return true;
    }
    long horizon = Math.min(latestHorizon, expired + LEAST_AGE.toMillis());
    return deleteBefore(sql, horizon) || horizon < latestHorizon;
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
