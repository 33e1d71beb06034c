package org.laggard.server.ledger;

import java.time.Duration;
import org.jdbi.v3.core.statement.SqlStatement;
import org.laggard.schemas.FindingKind;

/** What owners have been told through one channel. */
public record WarningLog(Ledger ledger, String channel) {
  /** For a user whose many jobs all go wrong alike. The rest wait. */
  private static final int MOST_IN_AN_HOUR = 5;

  private static final String CAUSE =
      "channel = :channel AND user = :user AND job = :job AND kind = :kind";

  /** {@code job} is a job array, a job or a run. */
  public record Cause(String user, String job, FindingKind kind) {}

  public boolean isDue(Cause cause) {
    String query =
        """
        SELECT NOT EXISTS (SELECT 1 FROM warnings WHERE %s)
          AND (SELECT count(*) FROM warnings WHERE channel = :channel AND user = :user AND sent_at > :since) < :most
        """;
    return ledger.read(
        sql ->
            about(cause, sql.createQuery(query.formatted(CAUSE)))
                .bind("since", ledger.clock().millis() - Duration.ofHours(1).toMillis())
                .bind("most", MOST_IN_AN_HOUR)
                .mapTo(boolean.class)
                .one());
  }

  /** Before it is sent, so that a crash cannot send it twice. */
  public void note(Cause cause) {
    ledger.transact(
        sql ->
            about(
                    cause,
                    sql.createUpdate(
                        "INSERT INTO warnings VALUES (:channel, :user, :job, :kind, :now)"))
                .bind("now", ledger.clock().millis())
                .execute());
  }

  public void takeBack(Cause cause) {
    ledger.transact(
        sql -> about(cause, sql.createUpdate("DELETE FROM warnings WHERE " + CAUSE)).execute());
  }

  private <T extends SqlStatement<T>> T about(Cause cause, T statement) {
    return statement
        .bind("channel", channel)
        .bind("user", cause.user())
        .bind("job", cause.job())
        .bind("kind", cause.kind().name());
  }
}
