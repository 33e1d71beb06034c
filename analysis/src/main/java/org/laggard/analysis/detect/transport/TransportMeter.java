package org.laggard.analysis.detect.transport;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.measure.Fabrics;
import org.laggard.analysis.measure.NodeInterval;
import org.laggard.schemas.NodeFacts;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.Rdma;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.TcpTotal;
import org.laggard.schemas.TransportTotals;

/** Turns a node's totals into rates over the whole run. */
final class TransportMeter {
  private TransportMeter() {}

  static @Nullable NodeTransport measure(
      NodeInterval node, TransportTotals transport, TransportMemory memory) {
    RunSample run = node.run();
    double seconds = 0;
    double leastMpiShare = 1;
    boolean running = false;
    for (RankSample rank : run.getRanks()) {
      running |= rank.getPhase() == RankPhase.RUNNING;
      seconds = Math.max(seconds, rank.getElapsedNanos() / 1e9);
      if (rank.getOperations() > 0 && rank.getElapsedNanos() > 0) {
        double inMpi = (double) rank.getMpiNanos() - rank.getFileNanos();
        leastMpiShare = Math.min(leastMpiShare, inMpi / rank.getElapsedNanos());
      }
    }
    // At the end the connections are closed, and their totals lag behind the probe's.
    if (running && seconds > 0) {
      memory.setLatest(
          new NodeTransport(
              route(transport.getWithinNode(), run.getWithinNodeBytes(), seconds),
              route(transport.getBetweenNodes(), run.getBetweenNodesBytes(), seconds),
              transport.getRdma() != Rdma.NONE && Fabrics.countsAllTraffic(run.getNode()),
              transport.getRdma() == Rdma.DOWN,
              (float) rdmaBytesPerSecond(run.getNode(), node.nowNanos(), memory),
              (float) leastMpiShare));
    }
    return memory.getLatest();
  }

  private static RouteRates route(TcpTotal tcp, long messageBytes, double seconds) {
    return new RouteRates(
        (float) (tcp.getBytes() / seconds),
        (float) (tcp.getSegments() / seconds),
        (float) (messageBytes / seconds));
  }

  /** IP over InfiniBand, and TCP through a RoCE card, move the port's counter too. */
  private static double rdmaBytesPerSecond(NodeFacts node, long nowNanos, TransportMemory memory) {
    long portBytes = Fabrics.sentBytes(node);
    long ipBytes = Objects.requireNonNullElse(node.getIpSentBytes(), 0L);
    Long firstNanos = memory.getFirstNanos();
    if (firstNanos == null || nowNanos <= firstNanos) {
      memory.setFirstNanos(nowNanos);
      memory.setPortBytes(portBytes);
      memory.setIpBytes(ipBytes);
      return 0;
    }
    long beyondIp = (portBytes - memory.getPortBytes()) - (ipBytes - memory.getIpBytes());
    return Math.max(0, beyondIp) * 1e9 / (nowNanos - firstNanos);
  }
}
