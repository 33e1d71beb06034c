package org.laggard.agent.run;

import java.util.Arrays;
import org.laggard.schemas.Cells;

/**
 * Notices when a run's pace on this node changes. Ranks wait for each other, so a fault anywhere in
 * the job shows on all its nodes at once. A false alarm costs a few records and nothing else.
 */
final class Picture {
  private static final int LATEST_SECONDS = 3;
  private static final int EARLIER_SECONDS = 8;

  /** What the mildest straggler does to its peers. */
  private static final double CHANGE = 1.15;

  /** Smaller shares of the time scatter by more than that. */
  private static final double SMALL_SHARE = 0.15;

  private final double[] busy = new double[EARLIER_SECONDS + LATEST_SECONDS];
  private final double[] operations = new double[busy.length];

  /** Takes in one second's cells. A run's first seconds are a change too. */
  boolean changesWith(byte[] cells) {
    boolean inShare = changes(busy, Math.max(SMALL_SHARE, mean(cells, Cells.BUSY)));
    boolean inRate = changes(operations, mean(cells, Cells.OPERATIONS));
    return inShare || inRate;
  }

  private static boolean changes(double[] seconds, double next) {
    System.arraycopy(seconds, 1, seconds, 0, seconds.length - 1);
    seconds[seconds.length - 1] = next;
    double earlier = Arrays.stream(seconds, 0, EARLIER_SECONDS).sum() / EARLIER_SECONDS;
    double latest = Arrays.stream(seconds, EARLIER_SECONDS, seconds.length).sum() / LATEST_SECONDS;
    return Math.max(earlier, latest) > CHANGE * Math.min(earlier, latest);
  }

  private static double mean(byte[] cells, int field) {
    double sum = 0;
    for (int at = field; at < cells.length; at += Cells.BYTES) {
      sum += Cells.get(cells, at);
    }
    return sum * Cells.BYTES / cells.length;
  }
}
