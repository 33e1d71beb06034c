package org.laggard.analysis.detect.transfer;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.laggard.analysis.model.Packed;
import org.laggard.analysis.model.Series;
import org.laggard.schemas.TransferTotal;

/**
 * Turns a node's cumulative histograms into those of the latest interval.
 *
 * <p>The previous ones are kept as ints, each as: series, the high and the low half of its
 * nanoseconds, first bucket, number of buckets, and the low 32 bits of each bucket.
 */
final class TransferMeter {
  static final int BUCKETS = 48;
  private static final int HEADER_INTS = 5;

  /** Bounds what a node passes on. */
  private static final int MOST_SERIES = 16;

  private static final Histogram NOTHING = new Histogram(0, 0, 0, new int[0]);

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Histogram(int series, long nanos, int firstBucket, int[] counts) {
    static Histogram of(TransferTotal row) {
      List<Long> buckets = row.getHistogram();
      int[] counts = new int[buckets.size()];
      for (int i = 0; i < counts.length; i++) {
        counts[i] = buckets.get(i).intValue();
      }
      return new Histogram(Series.pack(row), row.getNanos(), row.getFirstBucket(), counts);
    }

    /** What has been added since, without the empty buckets at either end. */
    Histogram since(Histogram earlier) {
      int[] added = new int[counts.length];
      int first = counts.length;
      int end = 0;
      for (int i = 0; i < counts.length; i++) {
        added[i] = Math.max(0, counts[i] - earlier.count(firstBucket + i));
        if (added[i] > 0) {
          first = Math.min(first, i);
          end = i + 1;
        }
      }
      return new Histogram(
          series,
          Math.max(0, nanos - earlier.nanos),
          firstBucket + first,
          Arrays.copyOfRange(added, Math.min(first, end), end));
    }

    int count(int bucket) {
      int index = bucket - firstBucket;
      return index >= 0 && index < counts.length ? counts[index] : 0;
    }

    TransferDelta toDelta() {
      long transfers = 0;
      for (int count : counts) {
        transfers += count;
      }
      return new TransferDelta(
          series, transfers, (float) (nanos / 1e9), firstBucket, Packed.of(counts));
    }
  }

  private TransferMeter() {}

  /** The series that took the most time. */
  static List<TransferDelta> measure(TransferMeterMemory memory, List<TransferTotal> totals) {
    Map<Integer, Histogram> before = unpack(Packed.ints(memory.getHistograms()));
    var now = new ArrayList<Histogram>(totals.size());
    var added = new ArrayList<Histogram>(totals.size());
    for (TransferTotal row : totals) {
      if (isWatched(row)) {
        Histogram total = Histogram.of(row);
        now.add(total);
        added.add(total.since(before.getOrDefault(total.series(), NOTHING)));
      }
    }
    memory.setHistograms(Packed.replacing(memory.getHistograms(), pack(now)));
    added.removeIf(histogram -> histogram.counts().length == 0);
    added.sort(Comparator.comparingLong(histogram -> -histogram.nanos()));
    var deltas = new ArrayList<TransferDelta>(MOST_SERIES);
    for (Histogram histogram : added.subList(0, Math.min(MOST_SERIES, added.size()))) {
      deltas.add(histogram.toDelta());
    }
    return deltas;
  }

  private static boolean isWatched(TransferTotal row) {
    return switch (row.getKind()) {
      case SEND, RECEIVE, COLLECTIVE, ONE_SIDED ->
          row.getFirstBucket() >= 0 && row.getFirstBucket() <= BUCKETS - row.getHistogram().size();
      default -> false;
    };
  }

  private static int[] pack(List<Histogram> histograms) {
    int[] ints = new int[histograms.size() * (HEADER_INTS + BUCKETS)];
    int at = 0;
    for (Histogram histogram : histograms) {
      int[] counts = histogram.counts();
      ints[at++] = histogram.series();
      ints[at++] = (int) (histogram.nanos() >> Integer.SIZE);
      ints[at++] = (int) histogram.nanos();
      ints[at++] = histogram.firstBucket();
      ints[at++] = counts.length;
      System.arraycopy(counts, 0, ints, at, counts.length);
      at += counts.length;
    }
    return Arrays.copyOf(ints, at);
  }

  private static Map<Integer, Histogram> unpack(int[] ints) {
    var bySeries = new HashMap<Integer, Histogram>(8 * MOST_SERIES);
    for (int at = 0, end; at < ints.length; at = end) {
      end = at + HEADER_INTS + ints[at + 4];
      long nanos = ((long) ints[at + 1] << Integer.SIZE) | Integer.toUnsignedLong(ints[at + 2]);
      int[] counts = Arrays.copyOfRange(ints, at + HEADER_INTS, end);
      bySeries.put(ints[at], new Histogram(ints[at], nanos, ints[at + 3], counts));
    }
    return bySeries;
  }
}
