package org.laggard.analysis.measure;

import java.util.List;
import org.laggard.schemas.FabricPort;
import org.laggard.schemas.NodeFacts;

/** Which of a node's ports carry its messages. */
public final class Fabrics {
  private Fabrics() {}

  /** Beside another fabric, an Ethernet card serves storage or management. */
  public static List<FabricPort> portsOf(NodeFacts node) {
    List<FabricPort> others = node.getPorts().stream().filter(port -> !port.getEthernet()).toList();
    return others.isEmpty() ? node.getPorts() : others;
  }

  /** If not, a quiet node may be sending all the same. */
  public static boolean countsAllTraffic(NodeFacts node) {
    return node.getIpSentBytes() != null
        && portsOf(node).stream()
            .noneMatch(port -> port.getActive() && port.getSentBytes() == null);
  }

  /** Of the ports that count them. */
  public static long sentBytes(NodeFacts node) {
    long bytes = 0;
    for (FabricPort port : node.getPorts()) {
      bytes += RankInterval.orZero(port.getSentBytes());
    }
    return bytes;
  }
}
