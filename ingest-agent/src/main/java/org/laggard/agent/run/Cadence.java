package org.laggard.agent.run;

import java.time.Duration;

/**
 * When a run's next record is due: once an interval, and more often for a while after a change, so
 * that a fault is named as soon as it has lasted. The beat goes by the wall clock and the run's id.
 * So a run's nodes send together, and a fleet's runs do not.
 */
final class Cadence {
  /** A symptom has to last 10 s, and takes a few to be noticed. */
  private static final long HURRY_NANOS = Duration.ofSeconds(13).toNanos();

  private static final int BEATS_AFTER_A_CHANGE = 2;
  private static final int BEATS_AFTER_A_STOP = 5;

  /** A shorter interval is the time from one step of the agent to the next. */
  private static final long SHORTEST_MILLIS = 2_000;

  private final long intervalMillis;
  private final int offsetMillis;
  private long sentMillis;
  private long changedUntilNanos;
  private long stoppedUntilNanos;

  Cadence(String runId, Duration interval) {
    intervalMillis = interval.toMillis();
    offsetMillis = runId.hashCode();
  }

  void pictureChanged(long nowNanos) {
    changedUntilNanos = nowNanos + HURRY_NANOS;
  }

  /** A rank has stopped or gone on. */
  void stopChanged(long nowNanos) {
    stoppedUntilNanos = nowNanos + HURRY_NANOS;
  }

  boolean isDue(long nowNanos, long wallMillis) {
    int beats =
        nowNanos < stoppedUntilNanos
            ? BEATS_AFTER_A_STOP
            : nowNanos < changedUntilNanos ? BEATS_AFTER_A_CHANGE : 1;
    return intervalMillis < SHORTEST_MILLIS || beat(wallMillis, beats) != beat(sentMillis, beats);
  }

  void sent(long wallMillis) {
    sentMillis = wallMillis;
  }

  private long beat(long wallMillis, int beatsInAnInterval) {
    return Math.floorDiv((wallMillis + offsetMillis) * beatsInAnInterval, intervalMillis);
  }
}
