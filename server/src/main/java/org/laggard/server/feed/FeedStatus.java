package org.laggard.server.feed;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.laggard.alerts.metrics.Exporter;
import org.laggard.schemas.Units;

/** Whether data flows. The feed's thread writes, and any thread reads. */
public final class FeedStatus {
  private static final Duration FRESH = Duration.ofMinutes(1);

  private final Clock clock;
  private final Instant startedAt;
  private volatile @Nullable String failure;
  private volatile @Nullable Instant lastHeartbeat;
  private volatile boolean caughtUp;
  private volatile long backlogRecords;

  public FeedStatus(Clock clock) {
    this.clock = clock;
    this.startedAt = clock.instant();
  }

  /** A sentence on why a job would not be seen now; empty when it would. */
  public Optional<String> problem() {
    Instant heard = lastHeartbeat;
    if (failure != null) {
      return Optional.ofNullable(failure);
    }
    if (heard == null) {
      return Optional.of(
          "No agent's heartbeat has come through the pipeline yet; check that agents and the pipeline run.");
    }
    Duration age = Duration.between(heard, clock.instant());
    if (age.compareTo(FRESH) > 0) {
      return Optional.of(
          "The latest heartbeat is %s old; the agents or the pipeline have stopped, or are behind."
              .formatted(Units.seconds((double) age.toSeconds())));
    }
    return heard.isBefore(startedAt)
        ? Optional.of("No heartbeat has come through the pipeline since this server started.")
        : Optional.empty();
  }

  /** Kafka has been read to its end, and no agent has ever reported. */
  public boolean isClusterEmpty() {
    return caughtUp && lastHeartbeat == null && failure == null;
  }

  boolean isFailing() {
    return failure != null;
  }

  public Exporter.Health health(long ledgerBytes) {
    return new Exporter.Health(startedAt, backlogRecords, failure != null, ledgerBytes);
  }

  /** The broker's time of a heartbeat that has been stored. */
  public synchronized void heard(Instant heardAt) {
    Instant latest = lastHeartbeat;
    if (latest == null || heardAt.isAfter(latest)) {
      lastHeartbeat = heardAt;
    }
  }

  void progressed(long recordsLeft) {
    failure = null;
    backlogRecords = recordsLeft;
    if (recordsLeft == 0) {
      caughtUp = true;
    }
  }

  void failed(String sentence) {
    failure = sentence;
  }
}
