package org.laggard.analysis.detect;

import org.laggard.schemas.state.Tally;

/**
 * How a sign becomes a finding, and stops being one. Each look is a vote. Before the finding opens,
 * a miss takes back two hits, so what comes and goes never adds up. Once it is open, a few seconds
 * of misses resolve it, however long it lasted.
 */
final class Votes {
  private static final int FEWEST = 3;
  private static final double RESOLVE_SECONDS = 4;

  private Votes() {}

  static Tally newTally() {
    return new Tally(0, 0.0, 0.0, false, 0.0);
  }

  static void cast(Tally tally, boolean hit, double seconds) {
    if (hit) {
      int most = tally.getOpen() ? (int) Math.max(2, RESOLVE_SECONDS / seconds + 0.5) : 1000;
      tally.setVotes(Math.min(most, tally.getVotes() + 1));
      tally.setSeconds(tally.getSeconds() + seconds);
      tally.setTotalSeconds(tally.getTotalSeconds() + seconds);
    } else if (tally.getVotes() > 0) {
      int left = Math.max(0, tally.getVotes() - (tally.getOpen() ? 1 : 2));
      tally.setSeconds(tally.getSeconds() * left / tally.getVotes());
      tally.setVotes(left);
    }
  }

  static boolean isSpent(Tally tally) {
    return tally.getVotes() == 0;
  }

  /** Seen often enough to be more than chance, though perhaps not yet for long enough. */
  static boolean isBrewing(Tally tally) {
    return tally.getOpen() || tally.getVotes() >= FEWEST - 1;
  }

  /** Intervals jitter, so a little less than the time asked for will do. */
  static boolean hasLasted(Tally tally, double seconds) {
    return tally.getVotes() >= FEWEST && tally.getSeconds() >= 0.95 * seconds;
  }

  static void open(Tally tally, double voteSeconds) {
    tally.setOpen(true);
    tally.setVotes((int) Math.max(2, RESOLVE_SECONDS / voteSeconds + 0.5));
  }

  static void charge(Tally tally, double coreHours) {
    tally.setCoreHoursLost(tally.getCoreHoursLost() + Math.max(0, coreHours));
  }

  /** Moves a running mean towards a new value. */
  static double blend(double mean, double value, double weight) {
    return mean + weight * (value - mean);
  }
}
