package org.laggard.analysis.measure;

import static org.laggard.analysis.measure.RankInterval.orZero;

import java.util.ArrayList;
import java.util.List;
import org.laggard.analysis.model.Packed;
import org.laggard.analysis.model.Threshold;
import org.laggard.analysis.model.Thresholds;
import org.laggard.schemas.NodeFacts;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.state.NodeCounters;
import org.laggard.schemas.state.NodeSignals;
import org.laggard.schemas.state.NodeWatchMemory;

/**
 * Measures what several detectors need of a run on one host. It keeps each rank's history, and
 * passes on signals whose size does not grow with the ranks. Times are the node's monotonic clock.
 */
public final class NodeMeter {
  public static final Threshold CROWDED_SHARE =
      new Threshold("cpu_contention.share", 0.25, 0.01, 1);

  /** After a longer gap, differences of 32 bits could be wrong. */
  private static final double LONGEST_GAP_SECONDS = 1800;

  private NodeMeter() {}

  /** Of a sample that has ranks. */
  public static NodeInterval measure(
      NodeWatchMemory memory, RunSample run, long nowNanos, Thresholds thresholds) {
    double seconds = (nowNanos - memory.getMonotonicNanos()) / 1e9;
    memory.setMonotonicNanos(nowNanos);
    boolean follows = seconds > 0 && seconds <= LONGEST_GAP_SECONDS;
    int[] rows = Packed.ints(memory.getRows());
    NodeInterval interval;
    if (follows && RankInterval.fits(rows, run.getRanks())) {
      List<RankInterval> ranks = RankInterval.advanceAll(rows, run.getRanks(), seconds);
      NodeSignals signals = signals(memory, run, ranks, seconds, thresholds.get(CROWDED_SHARE));
      interval = new NodeInterval(run, ranks, seconds, nowNanos, signals, thresholds);
    } else {
      rows = RankInterval.emptyRows(run.getRanks().size());
      memory.setQuietSeconds(follows ? memory.getQuietSeconds() : 0);
      NodeSignals signals =
          NodeSignals.newBuilder()
              .setRanks(run.getRanks().size())
              .setQuietSeconds(memory.getQuietSeconds())
              .build();
      List<RankInterval> ranks = RankInterval.advanceAll(rows, run.getRanks(), 1);
      interval = new NodeInterval(run, ranks, 0, nowNanos, signals, thresholds);
    }
    History history = History.extend(memory, interval);
    interval.signals().setTracks(Tracker.reduce(history, interval));
    memory.setRows(Packed.replacing(memory.getRows(), rows));
    remember(memory.getCounters(), run);
    return interval;
  }

  private static NodeSignals signals(
      NodeWatchMemory memory,
      RunSample run,
      List<RankInterval> ranks,
      double seconds,
      double crowdedShare) {
    var running = new ArrayList<RankInterval>(ranks);
    running.removeIf(rank -> !rank.isRunning());
    NodeSignals signals = sums(running, crowdedShare);
    boolean progress = false;
    for (RankInterval rank : ranks) {
      progress |= rank.completions > 0 || rank.sample.getPhase() == RankPhase.IN_INIT;
      signals.setInFiles(signals.getInFiles() + (rank.isInFileCall() ? 1 : 0));
      signals.setStopped(signals.getStopped() + (rank.isStopped() ? 1 : 0));
    }
    memory.setQuietSeconds(progress ? 0 : (float) (memory.getQuietSeconds() + seconds));
    signals.setQuietSeconds(memory.getQuietSeconds());
    signals.setIntervalSeconds((float) seconds);
    signals.setRanks(ranks.size());
    NodeCounters before = memory.getCounters();
    signals.setCrowding(crowdingMeter(before, run, seconds, crowdedShare).measure(running));
    signals.setThermalThrottles(
        orZero(run.getNode().getThermalThrottles()) - before.getThermalThrottles());
    if (Fabrics.countsAllTraffic(run.getNode())) {
      signals.setSentBytesPerSecond(
          (float) (Math.max(0, sentBytes(run.getNode()) - before.getSentBytes()) / seconds));
    }
    return signals;
  }

  private static NodeSignals sums(List<RankInterval> running, double delayLimit) {
    var signals = new NodeSignals();
    signals.setRunning(running.size());
    for (RankInterval rank : running) {
      signals.setBusy(signals.getBusy() + (float) rank.busy);
      signals.setPolling(signals.getPolling() + (float) rank.polling);
      signals.setDelayed(signals.getDelayed() + (float) rank.delayed);
      signals.setOperations(signals.getOperations() + rank.operations);
      signals.setFailedPolls(signals.getFailedPolls() + rank.failedPolls);
      if (rank.delayed < delayLimit / 2) {
        signals.setTopUndelayedBusy(Math.max(signals.getTopUndelayedBusy(), (float) rank.busy));
      }
    }
    return signals;
  }

  private static CrowdingMeter crowdingMeter(
      NodeCounters before, RunSample run, double seconds, double limit) {
    Integer cpus = run.getNodeCpus();
    int cores = Math.max(1, cpus != null ? cpus : run.getNode().getCores());
    long stolenNanos = orZero(run.getNode().getStolenCpuNanos()) - before.getStolenNanos();
    long throttledNanos = orZero(run.getQuotaThrottledNanos()) - before.getQuotaThrottledNanos();
    return new CrowdingMeter(
        limit,
        cores,
        Math.max(0, stolenNanos / 1e9 / seconds / cores),
        throttledNanos / 1e9 / seconds);
  }

  private static void remember(NodeCounters counters, RunSample run) {
    NodeFacts node = run.getNode();
    counters.setSentBytes(sentBytes(node));
    counters.setThermalThrottles(orZero(node.getThermalThrottles()));
    counters.setStolenNanos(orZero(node.getStolenCpuNanos()));
    counters.setQuotaThrottledNanos(orZero(run.getQuotaThrottledNanos()));
  }

  private static long sentBytes(NodeFacts node) {
    return orZero(node.getIpSentBytes()) + Fabrics.sentBytes(node);
  }
}
