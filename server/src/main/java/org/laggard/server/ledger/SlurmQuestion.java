package org.laggard.server.ledger;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RunSnapshot;

/**
 * A run that Slurm's accounting is to be asked about.
 *
 * @param host any one of its hosts
 */
public record SlurmQuestion(long id, Instant dueAt, JobReport report, @Nullable String host) {
  private static final String DUE =
      """
      SELECT run, due_at, snapshot, (SELECT max(host) FROM run_hosts WHERE run = reports.run) AS host
      FROM slurm_questions JOIN reports USING (run) WHERE due_at <= ? ORDER BY due_at DESC LIMIT ?
      """;

  /** The latest first, so that a backlog holds up no job that runs now. */
  public static List<SlurmQuestion> due(Ledger ledger, int limit) {
    return ledger.read(
        sql ->
            sql.select(DUE, ledger.clock().instant(), limit)
                .map(
                    row ->
                        new SlurmQuestion(
                            row.getColumn("run", Long.class),
                            Instant.ofEpochMilli(row.getColumn("due_at", Long.class)),
                            row.getColumn("snapshot", RunSnapshot.class).getReport(),
                            row.getColumn("host", String.class)))
                .list());
  }
}
