package org.laggard.analysis.measure;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.laggard.analysis.model.Packed;
import org.laggard.schemas.Cells;
import org.laggard.schemas.RankSeconds;
import org.laggard.schemas.state.NodeWatchMemory;

/**
 * What each of a node's ranks did in its latest seconds. Seconds in which none starts an operation
 * are joined, so it reaches back over a dozen of the application's steps however long they are.
 */
public final class History {
  /** Quiet seconds are joined up to this, so that a very long step is judged before it ends. */
  public static final int LONGEST_MILLIS = 120_000;

  /**
   * A symptom's 10 s, an interval in which it goes unseen, and as much again to compare it with.
   */
  public static final int KEPT = 40;

  /**
   * Shares of the time that differ by less than this say nothing. It also keeps their ratios
   * finite.
   */
  public static final double LITTLE = 0.01;

  final RankSeconds seconds;
  final int width;
  final byte[] cells;
  private final List<Integer> millis;
  private double[] lengthsSeconds = {};

  private History(RankSeconds known, int ranks, int room) {
    width = ranks * Cells.BYTES;
    millis = new ArrayList<>(holds(known, ranks) ? known.getMillis() : List.of());
    cells = new byte[(millis.size() + room) * width];
    known.getCells().duplicate().get(cells, 0, millis.size() * width);
    seconds = known;
  }

  /** Adds a sample's seconds to the node's memory. */
  static History extend(NodeWatchMemory memory, NodeInterval interval) {
    RankSeconds more = interval.run().getSeconds();
    if (more == null || !holds(more, interval.ranks().size())) {
      more = asOneSecond(interval);
    }
    RankSeconds known = interval.isFirst() ? RankSeconds.newBuilder().build() : memory.getHistory();
    var history = new History(known, interval.ranks().size(), more.getMillis().size());
    history.add(more);
    memory.setHistory(known);
    return history;
  }

  int length() {
    return millis.size();
  }

  double seconds(int index) {
    return lengthsSeconds[index];
  }

  private static boolean holds(RankSeconds seconds, int ranks) {
    return seconds.getCells().remaining() == (long) seconds.getMillis().size() * ranks * Cells.BYTES
        && seconds.getMillis().stream().allMatch(millis -> millis > 0);
  }

  /** An agent of release 0.1.0 tells only of the interval as a whole. */
  private static RankSeconds asOneSecond(NodeInterval interval) {
    int millis = (int) (1000 * interval.seconds());
    byte[] cells = new byte[millis > 0 ? interval.ranks().size() * Cells.BYTES : 0];
    for (int at = 0; at < cells.length; at += Cells.BYTES) {
      RankInterval rank = interval.ranks().get(at / Cells.BYTES);
      Cells.set(cells, at + Cells.BUSY, rank.isStopped() && rank.operations == 0 ? 0 : rank.busy);
      Cells.set(cells, at + Cells.DELAYED, rank.delayed);
      Cells.set(cells, at + Cells.OPERATIONS, (double) rank.operations);
    }
    return new RankSeconds(
        interval.nowNanos(), millis > 0 ? List.of(millis) : List.of(), ByteBuffer.wrap(cells));
  }

  private void add(RankSeconds more) {
    long addedMillis = more.getMillis().stream().mapToLong(Integer::longValue).sum();
    // Where a record was lost, what came before it has no place in time.
    if (more.getEndedNanos() - seconds.getEndedNanos() > (addedMillis + 1000) * 1_000_000) {
      millis.clear();
    }
    ByteBuffer source = more.getCells().duplicate();
    for (int length : more.getMillis()) {
      int index = millis.size();
      source.get(cells, index * width, width);
      if (index > 0
          && millis.get(index - 1) < LONGEST_MILLIS
          && isQuiet(index)
          && isQuiet(index - 1)) {
        join(index, length);
      } else {
        millis.add(length);
      }
    }
    int dropped = Math.max(0, millis.size() - KEPT);
    millis.subList(0, dropped).clear();
    System.arraycopy(cells, dropped * width, cells, 0, millis.size() * width);
    seconds.setEndedNanos(more.getEndedNanos());
    seconds.setMillis(millis);
    lengthsSeconds = millis.stream().mapToDouble(length -> length / 1000.0).toArray();
    seconds.setCells(Packed.replacing(seconds.getCells(), cells, millis.size() * width));
  }

  private boolean isQuiet(int index) {
    for (int at = index * width + Cells.OPERATIONS; at < (index + 1) * width; at += Cells.BYTES) {
      if (cells[at] != 0) {
        return false;
      }
    }
    return true;
  }

  /** Takes the cells at an index into those before them. */
  private void join(int index, int length) {
    int joined = (int) Math.min(Integer.MAX_VALUE, (long) millis.get(index - 1) + length);
    for (int at = (index - 1) * width; at < index * width; at++) {
      double mean = Cells.get(cells, at);
      Cells.set(cells, at, mean + (Cells.get(cells, at + width) - mean) * length / joined);
    }
    millis.set(index - 1, joined);
  }
}
