package org.laggard.analysis.detect.transport;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.laggard.analysis.detect.Culprits;
import org.laggard.analysis.detect.Judge;
import org.laggard.analysis.detect.Moment;
import org.laggard.analysis.detect.Moment.Measured;
import org.laggard.analysis.detect.Runner;
import org.laggard.analysis.detect.Votes;
import org.laggard.analysis.model.Suspicion;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Units;
import org.laggard.schemas.state.NodeDigest;

/** Judges the run's totals so far, and so casts no votes. */
final class SlowTransportJudge extends Judge {
  /** More than a segment takes: 64 kB through the loopback, or one way over gigabit Ethernet. */
  private static final double MOST_SECONDS_PER_SEGMENT = 100e-6;

  private final List<Measured<NodeTransport>> nodes;
  private final RouteRates within;
  private final RouteRates between;

  SlowTransportJudge(Moment moment, Votes votes) {
    super(moment, votes);
    nodes = moment.measured(FindingKind.SLOW_TRANSPORT, NodeTransport.class);
    within = pool(NodeTransport::getWithinNode);
    between = pool(NodeTransport::getBetweenNodes);
  }

  @Override
  protected Optional<Suspicion> describe(List<String> none) {
    if (nodes.isEmpty() || !hasLasted()) {
      return Optional.empty();
    }
    boolean slowWithin = matters(within);
    boolean slowBetween = matters(between) && passesIdlePorts();
    return slowWithin || slowBetween
        ? Optional.of(blame(slowWithin, slowBetween))
        : Optional.empty();
  }

  @Override
  protected boolean holds(Finding open) {
    return !moment.seesEveryRank() && describe(List.of()).isEmpty();
  }

  /** As for other habits, half the time will do for a job that has ended. */
  private boolean hasLasted() {
    double seconds = nodes.stream().mapToDouble(one -> one.node().getWallSeconds()).max().orElse(0);
    return (moment.ending ? 2 : 1) * seconds >= moment.threshold(Runner.LASTING);
  }

  /** TCP carries most of the route's messages, and could take a fair share of the time. */
  private boolean matters(RouteRates route) {
    // An open finding stays down to half the share, or one at the limit would come and go.
    double least = moment.threshold(SlowTransportDetector.SHARE) / (isOpen() ? 2 : 1);
    return 2 * route.getTcpBytes() >= route.getMessageBytes()
        && mostShare(route.getTcpSegments()) >= least;
  }

  private boolean isOpen() {
    return moment.view.findings().stream()
        .anyMatch(
            old -> old.getKind() == FindingKind.SLOW_TRANSPORT && old.getResolvedAt() == null);
  }

  /** One node without RDMA leaves the job no choice. */
  private boolean passesIdlePorts() {
    long withRdma = nodes.stream().filter(one -> one.signal().getHasRdma()).count();
    return moment.seesEveryRank()
        && withRdma == moment.nodes.size()
        && hostsWithPortsDown().size() < nodes.size()
        && sum(NodeTransport::getRdmaBytesPerSecond) < between.getTcpBytes();
  }

  /** No transport makes a job shorter than the computing of its busiest rank. */
  private double mostShare(double segmentsPerSecond) {
    double ranks = moment.nodes.stream().mapToInt(node -> node.getTotal().getRanks()).sum();
    return Math.min(leastMpiShare(), MOST_SECONDS_PER_SEGMENT * segmentsPerSecond / ranks);
  }

  private double leastMpiShare() {
    return nodes.stream().mapToDouble(one -> one.signal().getLeastMpiShare()).min().orElse(0);
  }

  private List<String> hostsWithPortsDown() {
    return nodes.stream()
        .filter(one -> one.signal().getRdmaIsDown())
        .map(one -> one.node().getHost())
        .toList();
  }

  private Suspicion blame(boolean slowWithin, boolean slowBetween) {
    var sentences = new ArrayList<String>();
    var advice = new ArrayList<String>();
    var evidence = new ArrayList<Evidence>();
    var culprits = new Culprits();
    double segments = 0;
    if (slowWithin) {
      segments += within.getTcpSegments();
      sentences.add("Messages within a node go over TCP, and not through shared memory.");
      advice.add(TransportAdvice.withinNode(moment.view.software()));
      evidence.add(rate("TCP traffic within nodes", within.getTcpBytes()));
    }
    if (slowBetween) {
      segments += between.getTcpSegments();
      List<String> down = hostsWithPortsDown();
      down.forEach(culprits::addHost);
      sentences.add(
          down.isEmpty()
              ? "Messages between nodes go over TCP, though every node has an active RDMA port."
              : "Messages between nodes go over TCP, and no InfiniBand port is active on %s."
                  .formatted(Units.list(down)));
      advice.add(
          down.isEmpty()
              ? TransportAdvice.betweenNodes(moment.view.software())
              : TransportAdvice.PORT_DOWN);
      evidence.add(rate("TCP traffic between nodes", between.getTcpBytes()));
      evidence.add(rate("RDMA traffic", sum(NodeTransport::getRdmaBytesPerSecond)));
    }
    double share = mostShare(segments);
    sentences.add(
        "That costs at most %s of the job's time, as a faster transport would still need part of it."
            .formatted(Units.percent(share)));
    evidence.add(
        new Evidence("time in MPI of the busiest rank", leastMpiShare(), null, "s/s", null));
    return culprits
        .blame(
            FindingKind.SLOW_TRANSPORT,
            Severity.WARNING,
            String.join(" ", sentences),
            evidence,
            String.join(" ", advice),
            share * coreHoursSoFar())
        .againstHosts(!culprits.isEmpty());
  }

  private double coreHoursSoFar() {
    List<NodeDigest> all = moment.view.nodes();
    return all.stream().mapToDouble(node -> node.getTotal().getElapsedCoreSeconds()).sum() / 3600;
  }

  private static Evidence rate(String name, double bytesPerSecond) {
    return new Evidence(name, bytesPerSecond / 1e6, null, "MB/s", null);
  }

  private RouteRates pool(Function<NodeTransport, RouteRates> route) {
    return new RouteRates(
        (float) sum(node -> route.apply(node).getTcpBytes()),
        (float) sum(node -> route.apply(node).getTcpSegments()),
        (float) sum(node -> route.apply(node).getMessageBytes()));
  }

  private double sum(ToDoubleFunction<NodeTransport> figure) {
    return nodes.stream().map(Measured::signal).mapToDouble(figure).sum();
  }
}
