package org.laggard.analysis.peers;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.laggard.analysis.measure.History;
import org.laggard.schemas.Cells;
import org.laggard.schemas.RankRanges;
import org.laggard.schemas.state.NodeDigest;
import org.laggard.schemas.state.TrackedRanks;

/**
 * What one rank, or the mean of several that are alike, has done lately. Shares are of the time.
 */
public final class Track {

  /** A node's clock is placed a little differently with each record. */
  private static final double SLACK_SECONDS = 0.25;

  /**
   * One or more of the application's steps: from a second in which the rank started an operation up
   * to the next such second.
   *
   * @param unbroken the part before that last second, which may be empty
   */
  public record Step(Stretch time, Stretch unbroken) {}

  public final NodeDigest node;
  public final int ranks;
  final TrackedRanks tracked;

  /** The instants between its seconds, and the sums up to each. */
  private final double[] edges;

  private final double[] busy;
  private final double[] delayed;
  private final double[] awake;
  private final double[] unbroken;
  private final double[] operations;

  Track(NodeDigest node, TrackedRanks tracked, double[] edges, byte[] cells, int firstAt) {
    this.node = node;
    this.tracked = tracked;
    this.edges = edges;
    ranks = RankRanges.count(tracked.getRankRanges());
    busy = new double[edges.length];
    delayed = new double[edges.length];
    awake = new double[edges.length];
    unbroken = new double[edges.length];
    operations = new double[edges.length];
    for (int i = 0; i + 1 < edges.length; i++) {
      int at = firstAt + i * (cells.length / (edges.length - 1));
      double seconds = edges[i + 1] - edges[i];
      double share = Cells.get(cells, at + Cells.BUSY);
      busy[i + 1] = busy[i] + seconds * share;
      delayed[i + 1] = delayed[i] + seconds * Cells.get(cells, at + Cells.DELAYED);
      awake[i + 1] = awake[i] + seconds * Math.max(0, share - Cells.get(cells, at + Cells.DOZED));
      operations[i + 1] = operations[i] + Cells.get(cells, at + Cells.OPERATIONS);
      unbroken[i + 1] =
          unbroken[i] + (operations[i + 1] > operations[i] ? 0 : awake[i + 1] - awake[i]);
    }
  }

  /** The subject of votes on it. */
  public String key() {
    return node.getHost() + "/" + tracked.getId();
  }

  public static String hostOf(String key) {
    return key.substring(0, key.lastIndexOf('/'));
  }

  public List<Integer> rankList() {
    return RankRanges.ranks(tracked.getRankRanges());
  }

  public int firstRank() {
    return tracked.getRankRanges().get(0);
  }

  public Stretch known() {
    return new Stretch(edges[0], edges[edges.length - 1]);
  }

  boolean isKnownIn(Stretch time) {
    return edges[0] < time.to() && edges[edges.length - 1] > time.from();
  }

  /** Outside MPI. */
  public double busy(Stretch time) {
    return rate(busy, time);
  }

  /** Waiting for a core. */
  public double delayed(Stretch time) {
    return rate(delayed, time);
  }

  /** Outside MPI, and not asleep between failed polls, when it was most likely waiting. */
  public double awake(Stretch time) {
    return rate(awake, time);
  }

  /** The part of that which fell into seconds without an operation. */
  double unbroken(Stretch time) {
    return rate(unbroken, time);
  }

  /** Leaves out the time in which it stood still, neither computing nor starting anything. */
  public double activeSeconds(Step step) {
    return step.time().seconds() - step.unbroken().seconds() * (1 - busy(step.unbroken()));
  }

  public double operationsPerSecond(Stretch time) {
    return rate(operations, time);
  }

  /**
   * Seconds outside MPI for each operation. Half of one is added, as a count of none is not exact.
   */
  public double cost(Stretch time) {
    return (awake(time) + History.LITTLE) / (operationsPerSecond(time) + 0.5 / time.seconds());
  }

  /** Those that are over by an instant, oldest first. At the run's end, so is the last. */
  List<Step> steps(double until, boolean ending) {
    var steps = new ArrayList<Step>();
    int first = 0;
    for (int end = 1; end < edges.length && isOverBy(edges[end], until); end++) {
      boolean operated = operations[end] > operations[end - 1];
      boolean overlong = edges[end] - edges[first] >= History.LONGEST_MILLIS / 1000.0;
      boolean cutShort = ending && end + 1 == edges.length && !operated && !overlong;
      if (operated || overlong || cutShort) {
        // One that the run's end cuts short is new, even if no second is.
        var time = new Stretch(edges[first], edges[end] + (cutShort ? 2 * SLACK_SECONDS : 0));
        steps.add(new Step(time, new Stretch(edges[first], edges[operated ? end - 1 : end])));
        first = end;
      }
    }
    return steps;
  }

  static boolean isOverBy(double end, double instant) {
    return end <= instant + SLACK_SECONDS;
  }

  /** Over as much of the time as is known; 0 if none is. */
  private double rate(double[] sums, Stretch time) {
    double from = Math.max(time.from(), edges[0]);
    double to = Math.min(time.to(), edges[edges.length - 1]);
    return to > from ? (sumTo(sums, to) - sumTo(sums, from)) / (to - from) : 0;
  }

  private double sumTo(double[] sums, double instant) {
    int next = Arrays.binarySearch(edges, instant);
    if (next >= 0) {
      return sums[next];
    }
    int i = -next - 2;
    return sums[i] + (sums[i + 1] - sums[i]) * (instant - edges[i]) / (edges[i + 1] - edges[i]);
  }
}
