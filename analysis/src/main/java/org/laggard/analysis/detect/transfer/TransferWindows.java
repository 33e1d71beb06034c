package org.laggard.analysis.detect.transfer;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.detect.Moment;
import org.laggard.analysis.detect.Moment.Measured;
import org.laggard.analysis.model.Packed;
import org.laggard.analysis.model.Series;
import org.laggard.schemas.state.NodeSignals;

/**
 * Pools the nodes' transfers into windows, one series at a time. Nodes sample at different
 * instants, so each gives its latest rates. A window closes when it holds two transfers for each
 * rank.
 */
final class TransferWindows {
  /** Rates of one series over all nodes. */
  private static final class Pool {
    final double[] histogram = new double[TransferMeter.BUCKETS];
    double count;
    double seconds;
    int ranks;
  }

  private final Moment moment;
  private final Map<Integer, Pool> pools = new TreeMap<>();
  private final double busy;
  private final double meanBytes;

  TransferWindows(Moment moment, List<Measured<NodeTransfers>> nodes) {
    this.moment = moment;
    nodes.forEach(one -> pool(one.node().getSignals(), one.signal().getTransfers()));
    busy = moment.sum(node -> node.getBusy() + node.getInFiles());
    double count = 0;
    double bytes = 0;
    for (var series : pools.entrySet()) {
      count += series.getValue().count;
      // The middle of the size class.
      bytes += Math.scalb(0.75 * series.getValue().count, Series.sizeClassOf(series.getKey()));
    }
    meanBytes = count > 0 ? bytes / count : 0;
  }

  Iterable<Integer> activeSeries() {
    return pools.keySet();
  }

  /** Adds this moment to the series' window, and returns its figures if that closes it. */
  @Nullable TransferFigures extend(int series, TransferWatch watch) {
    double seconds = moment.seconds;
    watch.setWindowSeconds(watch.getWindowSeconds() + seconds);
    watch.setBusySeconds(watch.getBusySeconds() + busy * seconds);
    Pool pool = pools.get(series);
    if (pool == null) {
      return null;
    }
    watch.setHeardMillis(moment.view.nowMillis());
    watch.setCount(watch.getCount() + pool.count * seconds);
    watch.setTransferSeconds(watch.getTransferSeconds() + pool.seconds * seconds);
    watch.setSummedMeanBytes(watch.getSummedMeanBytes() + meanBytes * pool.count * seconds);
    var histogram = new ArrayList<>(watch.getHistogram());
    histogram.addAll(Collections.nCopies(TransferMeter.BUCKETS - histogram.size(), 0.0));
    for (int i = 0; i < histogram.size(); i++) {
      histogram.set(i, histogram.get(i) + pool.histogram[i] * seconds);
    }
    watch.setHistogram(histogram);
    if (watch.getCount() < 2.0 * pool.ranks) {
      return null;
    }
    return new TransferFigures(
        quantileSeconds(histogram, watch.getCount() / (2.0 * Math.max(1, moment.running))),
        watch.getTransferSeconds() / watch.getCount(),
        watch.getCount() / watch.getWindowSeconds(),
        watch.getBusySeconds() / watch.getWindowSeconds(),
        watch.getSummedMeanBytes() / watch.getCount());
  }

  static void empty(TransferWatch watch) {
    watch.setHistogram(new ArrayList<>());
    watch.setCount(0);
    watch.setTransferSeconds(0);
    watch.setWindowSeconds(0);
    watch.setBusySeconds(0);
    watch.setSummedMeanBytes(0);
  }

  private void pool(NodeSignals node, List<TransferDelta> deltas) {
    for (TransferDelta delta : deltas) {
      Pool pool = pools.computeIfAbsent(delta.getSeries(), key -> new Pool());
      pool.ranks += node.getRanks();
      pool.count += (double) delta.getCount() / node.getIntervalSeconds();
      pool.seconds += delta.getSeconds() / node.getIntervalSeconds();
      int[] histogram = Packed.ints(delta.getHistogram());
      for (int i = 0; i < histogram.length; i++) {
        pool.histogram[delta.getFirstBucket() + i] += histogram[i] / node.getIntervalSeconds();
      }
    }
  }

  /** The duration below which this many transfers lie. Bucket n ends at 2^n ns. */
  private static double quantileSeconds(List<Double> histogram, double below) {
    double left = below;
    int bucket = 0;
    while (bucket < histogram.size() - 1 && left > histogram.get(bucket)) {
      left -= histogram.get(bucket++);
    }
    return Math.pow(2, bucket - 1 + Math.min(1, left / histogram.get(bucket))) / 1e9;
  }
}
