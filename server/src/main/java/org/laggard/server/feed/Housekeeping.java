package org.laggard.server.feed;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.laggard.server.ledger.Ledger;
import org.laggard.server.ledger.Retention;

/**
 * Deletes old runs, and closes those that the pipeline has forgotten, as when it lost its state.
 */
public final class Housekeeping {
  /** Far longer than the pipeline ever leaves a run that it knows without a snapshot. */
  static final Duration ORPHANED_AFTER = Duration.ofMinutes(30);

  private static final long PAUSE_MILLIS = 20;

  private final Ledger ledger;
  private final FeedStatus status;
  private final Retention retention;
  private final Clock clock;
  private Instant flowingSince;

  public Housekeeping(Ledger ledger, FeedStatus status, Retention retention, Clock clock) {
    this.ledger = ledger;
    this.status = status;
    this.retention = retention;
    this.clock = clock;
    this.flowingSince = clock.instant();
  }

  public void run() {
    try {
      closeOrphans();
      while (retention.step(ledger)) {
        Thread.sleep(PAUSE_MILLIS); // Lets the feed have the ledger.
      }
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  /** A run's silence means something only if all else has been flowing meanwhile. */
  private void closeOrphans() {
    Instant limit = clock.instant().minus(ORPHANED_AFTER);
    if (status.problem().isPresent()) {
      flowingSince = clock.instant();
    } else if (flowingSince.isBefore(limit)) {
      ledger.write(batch -> batch.closeOrphans(limit));
    }
  }
}
