package org.laggard.analysis.model;

/** When a sample is too old to say anything about the present. */
public final class Freshness {
  private static final int INTERVALS_MISSED = 2;
  private static final long TRANSIT_MILLIS = 3_000;

  private Freshness() {}

  public static boolean isFresh(long ageMillis, int intervalMillis) {
    return ageMillis <= (long) INTERVALS_MISSED * intervalMillis + TRANSIT_MILLIS;
  }
}
