package org.laggard.analysis.detect;

import static org.laggard.analysis.detect.RankTrack.orZero;

import java.util.ArrayList;
import java.util.List;
import org.laggard.analysis.config.Threshold;
import org.laggard.analysis.config.Thresholds;
import org.laggard.analysis.run.Packed;
import org.laggard.schemas.FabricPort;
import org.laggard.schemas.NodeFacts;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.Sample;
import org.laggard.schemas.state.FileSpell;
import org.laggard.schemas.state.Link;
import org.laggard.schemas.state.NodeCounters;
import org.laggard.schemas.state.NodeSignals;
import org.laggard.schemas.state.NodeWatchMemory;

/**
 * The detectors' first stage, by run and host. It keeps each rank's history, and passes on signals
 * whose size does not grow with the ranks. All times are the node's monotonic clock.
 */
public final class NodeWatch {
  /** After a longer gap, differences of 32 bits could be wrong. */
  private static final double LONGEST_GAP_SECONDS = 1800;

  /** The time before the first sample is a span too, unless it is little more than start-up. */
  private static final double SHORTEST_FIRST_SPAN_SECONDS = 3;

  private static final double ERROR_HALF_LIFE_SECONDS = 60;
  private static final double ROUND_TRIP_KEPT_SECONDS = 12;

  private NodeWatch() {}

  public static NodeSignals observe(NodeWatchMemory memory, Sample sample, Thresholds thresholds) {
    if (!(sample.getBody() instanceof RunSample run) || run.getRanks().isEmpty()) {
      return NodeSignals.newBuilder().build();
    }
    double seconds = (sample.getMonotonicNanos() - memory.getMonotonicNanos()) / 1e9;
    memory.setMonotonicNanos(sample.getMonotonicNanos());
    int[] rows = Packed.ints(memory.getRanks());
    NodeSignals signals;
    if (seconds <= 0 || seconds > LONGEST_GAP_SECONDS || !RankTrack.fits(rows, run.getRanks())) {
      rows = begin(memory, run);
      signals = NodeSignals.newBuilder().setRanks(run.getRanks().size()).build();
    } else {
      List<RankTrack> ranks = RankTrack.advanceAll(rows, run.getRanks(), seconds);
      signals = measure(memory, run, ranks, seconds, thresholds);
    }
    memory.setRanks(Packed.replacing(memory.getRanks(), rows));
    remember(memory.getCounters(), run);
    return signals;
  }

  private static NodeSignals measure(
      NodeWatchMemory memory,
      RunSample run,
      List<RankTrack> ranks,
      double seconds,
      Thresholds thresholds) {
    var running = new ArrayList<RankTrack>(ranks);
    running.removeIf(rank -> !rank.isRunning());
    double limit = thresholds.get(Threshold.CONTENTION_SHARE);
    NodeSignals signals = sums(running, limit);
    signals.setSeconds((float) seconds);
    signals.setRanks(ranks.size());
    signals.setPaces(
        PaceMeter.measure(running, run.getSoftware().getExecutables(), memory.getMonotonicNanos()));
    signals.setCrowding(crowdingMeter(memory.getCounters(), run, seconds, limit).measure(running));
    signals.setStandstill(
        StandstillMeter.measure(
            memory, ranks, seconds, thresholds.get(Threshold.STALL_PROVEN) / 2));
    signals.setTransfers(TransferMeter.measure(memory, run.getTransfers()));
    noteFiles(memory, ranks, run, signals);
    memory.setLink(link(memory, run, seconds));
    signals.setLink(memory.getLink());
    signals.setThermalThrottles(
        orZero(run.getNode().getThermalThrottles()) - memory.getCounters().getThermalThrottles());
    return signals;
  }

  /** Takes this sample as the point from which differences are counted, and returns its rows. */
  private static int[] begin(NodeWatchMemory memory, RunSample run) {
    int[] rows = RankTrack.emptyRows(run.getRanks().size());
    memory.setQuietSeconds(0);
    memory.setWaitingSeconds(0);
    memory.setBlockedSeconds(0);
    double seconds = run.getRanks().get(0).getElapsedNanos() / 1e9;
    List<RankTrack> ranks = RankTrack.advanceAll(rows, run.getRanks(), Math.max(1, seconds));
    if (seconds >= SHORTEST_FIRST_SPAN_SECONDS && seconds <= LONGEST_GAP_SECONDS) {
      ranks.forEach(Spans::extend);
    }
    TransferMeter.measure(memory, run.getTransfers());
    return rows;
  }

  private static NodeSignals sums(List<RankTrack> running, double delayLimit) {
    var signals = new NodeSignals();
    signals.setRunning(running.size());
    for (RankTrack rank : running) {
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

  private static void noteFiles(
      NodeWatchMemory memory, List<RankTrack> ranks, RunSample run, NodeSignals signals) {
    FileSpell spell =
        FileMeter.measure(
            memory.getCounters(), ranks, run.getTransfers(), memory.getMonotonicNanos());
    if (spell != null) {
      memory.setFile(spell);
    }
    signals.setFile(memory.getFile());
    for (RankTrack rank : ranks) {
      if (FileMeter.isInFileCall(rank)) {
        signals.setInFiles(signals.getInFiles() + 1);
      }
    }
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

  private static Link link(NodeWatchMemory memory, RunSample run, double seconds) {
    var link = new Link();
    Long roundTripNanos = run.getLowestRoundTripNanos();
    Float earlier = memory.getLink().getRoundTripSeconds();
    if (roundTripNanos != null) {
      double latest = Math.max(1, roundTripNanos) / 1e9;
      double kept = Math.pow(0.5, seconds);
      link.setRoundTripSeconds(
          (float) (earlier == null ? latest : latest * Math.pow(earlier / latest, kept)));
    } else if (memory.getLink().getRoundTripAgeSeconds() + seconds <= ROUND_TRIP_KEPT_SECONDS) {
      // A slow link leaves its hosts with intervals in which they send nothing.
      link.setRoundTripSeconds(earlier);
      link.setRoundTripAgeSeconds((float) (memory.getLink().getRoundTripAgeSeconds() + seconds));
    }
    float rate = 0;
    for (FabricPort port : run.getNode().getPorts()) {
      rate += port.getActive() ? (float) port.getRateGigabitsPerSecond() : 0;
    }
    Float best = memory.getLink().getBestGigabitsPerSecond();
    if (rate > 0 || best != null) {
      link.setGigabitsPerSecond(rate);
      link.setBestGigabitsPerSecond(best == null ? rate : Math.max(best, rate));
    }
    NodeCounters before = memory.getCounters();
    double faded =
        memory.getLink().getRecentErrors() * Math.pow(0.5, seconds / ERROR_HALF_LIFE_SECONDS);
    link.setRecentErrors(
        (float) (faded + Math.max(0, portErrors(run.getNode()) - before.getPortErrors())));
    link.setSentBytesPerSecond(
        (float) (Math.max(0, sentBytes(run.getNode()) - before.getSentBytes()) / seconds));
    return link;
  }

  private static void remember(NodeCounters counters, RunSample run) {
    NodeFacts node = run.getNode();
    counters.setStoppedNanos(StandstillMeter.stoppedNanos(run.getRanks()));
    counters.setSentBytes(sentBytes(node));
    counters.setPortErrors(portErrors(node));
    counters.setThermalThrottles(orZero(node.getThermalThrottles()));
    counters.setStolenNanos(orZero(node.getStolenCpuNanos()));
    counters.setQuotaThrottledNanos(orZero(run.getQuotaThrottledNanos()));
  }

  private static long sentBytes(NodeFacts node) {
    long bytes = orZero(node.getIpSentBytes());
    for (FabricPort port : node.getPorts()) {
      bytes += port.getSentBytes();
    }
    return bytes;
  }

  private static long portErrors(NodeFacts node) {
    long errors = 0;
    for (FabricPort port : node.getPorts()) {
      errors += port.getErrors();
    }
    return errors;
  }
}
