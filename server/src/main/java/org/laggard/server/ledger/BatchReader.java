package org.laggard.server.ledger;

import java.time.Duration;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.laggard.report.api.Job;
import org.laggard.report.api.Owners;
import org.laggard.report.api.Share;
import org.laggard.schemas.JobReport;

/** The runs that share one of the scheduler's jobs. */
final class BatchReader {
  /** Slurm's ids come round again, though not within the longest job. */
  static final long LONGEST_JOB_MILLIS = Duration.ofDays(60).toMillis();

  /** A run's end is noticed a little late, by which time the next step has begun. */
  private static final long LATE_END_MILLIS = 2000;

  private static final String STEPS =
      """
      WITH steps AS MATERIALIZED (
        SELECT runs.started_at, coalesce(runs.started_at + wall_millis, updated_at) AS ended_at, cores
        FROM aliases CROSS JOIN runs ON id = run
        WHERE alias = :id AND aliases.started_at BETWEEN :from AND :to AND user = :user AND %s),
      changes AS (
        SELECT started_at AS at, cores FROM steps
        UNION ALL SELECT max(ended_at - :late, (started_at + ended_at) / 2), -cores FROM steps)
      SELECT count(*) / 2 AS steps, max(busy) AS cores FROM (SELECT sum(cores) OVER (ORDER BY at) AS busy FROM changes)
      """
          .formatted(Shares.HOLDS);

  private BatchReader() {}

  static Job.@Nullable BatchJob of(Handle sql, JobReport report, Share share) {
    String id = RunColumns.batchId(report.getIdentity());
    long startedMillis = report.getStartedAt().toEpochMilli();
    return id == null
        ? null
        : Shares.query(sql, STEPS, share)
            .bind("id", id)
            .bind("late", LATE_END_MILLIS)
            .bind("from", startedMillis - LONGEST_JOB_MILLIS)
            .bind("to", startedMillis + LONGEST_JOB_MILLIS)
            .bind("user", Owners.name(report.getIdentity()))
            .map(
                (row, context) ->
                    new Job.BatchJob(
                        id, row.getInt("steps"), Math.max(report.getCores(), row.getInt("cores"))))
            .one();
  }
}
