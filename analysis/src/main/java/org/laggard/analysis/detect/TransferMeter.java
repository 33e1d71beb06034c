package org.laggard.analysis.detect;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.laggard.schemas.TransferTotal;
import org.laggard.schemas.state.NodeWatchMemory;
import org.laggard.schemas.state.TransferDelta;

/**
 * Turns a node's cumulative histograms into those of the latest interval.
 *
 * <p>The previous ones are kept in the order of their series, each as: series (int), nanoseconds
 * (long), first bucket and number of buckets (bytes), and the low 32 bits of each bucket.
 */
final class TransferMeter {
  static final int BUCKETS = 48;

  private static final int HEADER_BYTES = 14;
  private static final int MOST_SERIES = 16;

  private TransferMeter() {}

  /** The series that took the most time. */
  static List<TransferDelta> measure(NodeWatchMemory memory, List<TransferTotal> totals) {
    var rows = new ArrayList<TransferTotal>(totals.size());
    int bytes = 0;
    for (TransferTotal row : totals) {
      if (isWatched(row)) {
        rows.add(row);
        bytes += HEADER_BYTES + Integer.BYTES * row.getHistogram().size();
      }
    }
    rows.sort(Comparator.comparingInt(Series::pack));
    ByteBuffer before = memory.getTransfers().duplicate();
    ByteBuffer after = ByteBuffer.allocate(bytes);
    var deltas = new ArrayList<TransferDelta>();
    for (TransferTotal row : rows) {
      TransferDelta delta = subtract(row, before);
      if (delta.getCount() > 0) {
        deltas.add(delta);
      }
      store(row, after);
    }
    memory.setTransfers(after.flip());
    deltas.sort(Comparator.comparing(TransferDelta::getSeconds).reversed());
    return new ArrayList<>(deltas.subList(0, Math.min(MOST_SERIES, deltas.size())));
  }

  private static boolean isWatched(TransferTotal row) {
    return switch (row.getKind()) {
      case SEND, RECEIVE, COLLECTIVE, ONE_SIDED ->
          row.getFirstBucket() >= 0 && row.getFirstBucket() <= BUCKETS - row.getHistogram().size();
      default -> false;
    };
  }

  private static TransferDelta subtract(TransferTotal row, ByteBuffer before) {
    int series = Series.pack(row);
    while (before.hasRemaining() && before.getInt(before.position()) < series) {
      int buckets = before.get(before.position() + HEADER_BYTES - 1);
      before.position(before.position() + HEADER_BYTES + Integer.BYTES * buckets);
    }
    int at = before.position();
    boolean known = before.hasRemaining() && before.getInt(at) == series;
    int knownFirst = known ? before.get(at + HEADER_BYTES - 2) : 0;
    int knownBuckets = known ? before.get(at + HEADER_BYTES - 1) : 0;
    var histogram = new ArrayList<Integer>();
    int first = 0;
    long count = 0;
    for (int i = 0; i < row.getHistogram().size(); i++) {
      int index = row.getFirstBucket() + i - knownFirst;
      boolean stored = index >= 0 && index < knownBuckets;
      int earlier = stored ? before.getInt(at + HEADER_BYTES + Integer.BYTES * index) : 0;
      int added = Math.max(0, row.getHistogram().get(i).intValue() - earlier);
      if (added > 0) {
        first = count == 0 ? row.getFirstBucket() + i : first;
        while (first + histogram.size() < row.getFirstBucket() + i) {
          histogram.add(0);
        }
        histogram.add(added);
        count += added;
      }
    }
    long nanos = row.getNanos() - (known ? before.getLong(at + Integer.BYTES) : 0);
    return new TransferDelta(series, count, (float) (Math.max(0, nanos) / 1e9), first, histogram);
  }

  private static void store(TransferTotal row, ByteBuffer after) {
    after.putInt(Series.pack(row)).putLong(row.getNanos());
    after.put((byte) row.getFirstBucket()).put((byte) row.getHistogram().size());
    for (int i = 0; i < row.getHistogram().size(); i++) {
      after.putInt(row.getHistogram().get(i).intValue());
    }
  }
}
