package org.laggard.analysis.peers;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.laggard.analysis.measure.History;
import org.laggard.analysis.model.RankRanges;
import org.laggard.schemas.Cells;
import org.laggard.schemas.state.NodeDigest;
import org.laggard.schemas.state.TrackedRanks;

/**
 * What one rank, or the mean of several that are alike, has done lately. Shares are of the time.
 */
public final class Track {
  /** Shares that differ by less than this say nothing. It also keeps their ratios finite. */
  public static final double LITTLE = 0.01;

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
  private final double[] work;
  private final double[] awakeWork;
  private final double[] operations;

  Track(NodeDigest node, TrackedRanks tracked, double[] edges, byte[] cells, int firstAt) {
    this.node = node;
    this.tracked = tracked;
    this.edges = edges;
    ranks = RankRanges.count(tracked.getRankRanges());
    busy = new double[edges.length];
    work = new double[edges.length];
    awakeWork = new double[edges.length];
    operations = new double[edges.length];
    for (int i = 0; i + 1 < edges.length; i++) {
      int at = firstAt + i * (cells.length / (edges.length - 1));
      double seconds = edges[i + 1] - edges[i];
      double share = Cells.get(cells, at + Cells.BUSY);
      double onItsCore = seconds * (1 - Cells.get(cells, at + Cells.DELAYED));
      busy[i + 1] = busy[i] + seconds * share;
      work[i + 1] = work[i] + onItsCore * share;
      awakeWork[i + 1] =
          awakeWork[i] + onItsCore * Math.max(0, share - Cells.get(cells, at + Cells.DOZED));
      operations[i + 1] = operations[i] + Cells.get(cells, at + Cells.OPERATIONS);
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

  /** Outside MPI. */
  public double busy(Stretch time) {
    return rate(busy, time);
  }

  /** Outside MPI, less the wait for a core, which is a fault of its own. */
  public double work(Stretch time) {
    return rate(work, time);
  }

  /** The same, less sleeps between failed polls, in which it was most likely waiting. */
  public double awakeWork(Stretch time) {
    return rate(awakeWork, time);
  }

  public double operationsPerSecond(Stretch time) {
    return rate(operations, time);
  }

  /** Seconds of work for each operation. Half of one is added, as a count of none is not exact. */
  public double cost(double workShare, Stretch time) {
    return (workShare + LITTLE) / (operationsPerSecond(time) + 0.5 / time.seconds());
  }

  /** Those that are over by an instant, oldest first. At the run's end, so is the last. */
  List<Step> steps(double until, boolean ending) {
    var steps = new ArrayList<Step>();
    int first = 0;
    for (int end = 1; end < edges.length && isOverBy(edges[end], until); end++) {
      boolean operated = operations[end] > operations[end - 1];
      boolean overlong = edges[end] - edges[first] >= History.LONGEST_MILLIS / 1000.0;
      if (operated || overlong || (ending && end + 1 == edges.length)) {
        steps.add(
            new Step(
                new Stretch(edges[first], edges[end]),
                new Stretch(edges[first], edges[operated ? end - 1 : end])));
        first = end;
      }
    }
    return steps;
  }

  /** A node's clock is placed a little differently with each record. */
  static boolean isOverBy(double end, double instant) {
    return end <= instant + 0.25;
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
