package org.laggard.analysis.detect;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.laggard.schemas.state.Tally;

/**
 * How a sign becomes a finding, and stops being one. Each look is a vote on a subject. Before the
 * finding opens, a miss takes back two hits, so what comes and goes never adds up. Once it is open,
 * a few seconds of misses resolve it, however long it lasted.
 */
public final class Votes {
  /** One interval's mean may be a burst. */
  private static final int FEWEST = 2;

  /** Bursts of run-queue delay on a healthy node last up to this, and so may lulls in a fault. */
  private static final double RESOLVE_SECONDS = 4;

  /** Holds only subjects that have votes left. */
  private final Map<String, Tally> tallies;

  Votes(Map<String, Tally> tallies) {
    this.tallies = tallies;
  }

  /** {@code coreHoursLost} is what the job lost to the subject in these seconds. */
  public void hit(String subject, double seconds, double coreHoursLost) {
    Tally tally = tallies.computeIfAbsent(subject, key -> new Tally());
    tally.setVotes(
        Math.min(
            tally.getOpen() ? missesToResolve(seconds) : Integer.MAX_VALUE - 1,
            tally.getVotes() + 1));
    tally.setSeconds(tally.getSeconds() + seconds);
    tally.setTotalSeconds(tally.getTotalSeconds() + seconds);
    tally.setCoreHoursLost(tally.getCoreHoursLost() + Math.max(0, coreHoursLost));
  }

  public void miss(String subject) {
    Tally tally = tally(subject);
    int left = tally.getVotes() - (tally.getOpen() ? 1 : 2);
    if (left > 0) {
      tally.setSeconds(tally.getSeconds() * left / tally.getVotes());
      tally.setVotes(left);
    } else {
      withdraw(subject);
    }
  }

  public void withdraw(String subject) {
    tallies.remove(subject);
  }

  public int count(String subject) {
    return tally(subject).getVotes();
  }

  public boolean isOpen(String subject) {
    return tally(subject).getOpen();
  }

  /** The time that its remaining votes stand for. */
  public double seconds(String subject) {
    return tally(subject).getSeconds();
  }

  /** The weight of the latest hit in a running mean: an equal share, down to {@code least}. */
  public double weight(String subject, double seconds, double least) {
    return Math.max(least, seconds / tally(subject).getTotalSeconds());
  }

  public double coreHoursLost(String subject) {
    return tally(subject).getCoreHoursLost();
  }

  /** Intervals jitter, so a little less than the time asked for will do. */
  public boolean haveLasted(String subject, double seconds) {
    return count(subject) >= FEWEST && seconds(subject) >= 0.95 * seconds;
  }

  /** In the order of their names. */
  public List<String> subjects(Predicate<String> condition) {
    return tallies.keySet().stream().filter(condition).sorted().toList();
  }

  /** Moves a running mean towards a new value. */
  public static double blend(double mean, double value, double weight) {
    return mean + weight * (value - mean);
  }

  /** Seen often enough to be more than chance, though perhaps not yet for long enough. */
  boolean isGathering(String subject) {
    return isOpen(subject) || seconds(subject) >= RESOLVE_SECONDS / 2;
  }

  void open(String subject) {
    Tally tally = tally(subject);
    tally.setOpen(true);
    tally.setVotes(missesToResolve(tally.getSeconds() / tally.getVotes()));
  }

  void clear() {
    tallies.clear();
  }

  private static int missesToResolve(double voteSeconds) {
    return (int) Math.max(2, RESOLVE_SECONDS / voteSeconds + 0.5);
  }

  private Tally tally(String subject) {
    Tally tally = tallies.get(subject);
    return tally != null ? tally : new Tally();
  }
}
