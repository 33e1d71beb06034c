package org.laggard.analysis.launch;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.laggard.schemas.Hop;
import org.laggard.schemas.state.NodeDigest;

/**
 * Joins the hosts' own accounts of a launch into one tree on one clock.
 *
 * <p>No wall clock of a node is used. A hop's answer is one instant on the monotonic clocks of both
 * its ends, which ties the child to the parent. Where there is no hop, as under Slurm, hosts are
 * matched through the broker's clock, which is good to the transit time of their quickest record.
 */
final class HostTree {
  private HostTree() {}

  /** Returns the hosts, parents before their children, with offsets to the broker's clock. */
  static List<Host> of(List<NodeDigest> nodes) {
    Map<String, Host> byName = new LinkedHashMap<>();
    Map<Long, Host> byHop = new HashMap<>();
    for (NodeDigest node : nodes) {
      Host host = new Host(node.getHost(), node.getLaunch(), node.getClockOffsetMillis() / 1e3);
      byName.put(host.name, host);
      if (host.part.getHopId() != null) {
        byHop.put(host.part.getHopId(), host);
      }
    }
    for (Host parent : List.copyOf(byName.values())) {
      for (Hop hop : parent.part.getHops()) {
        Host child = byHop.get(hop.getId());
        link(
            parent,
            hop,
            child != null ? child : byName.computeIfAbsent(hop.getTarget(), Host::unheard));
      }
    }
    List<Host> ordered = new ArrayList<>();
    byName.values().stream().filter(host -> host.parent == null).forEach(ordered::add);
    for (int i = 0; i < ordered.size(); i++) {
      ordered.get(i).children.forEach(HostTree::tieToParent);
      ordered.addAll(ordered.get(i).children);
    }
    return ordered;
  }

  /** The hosts of a Slurm step from which nothing has been heard. */
  static List<Host> unheardOfStep(List<Host> hosts) {
    Set<String> known = new HashSet<>();
    String notation = "";
    for (Host host : hosts) {
      known.add(host.name);
      if (host.part.getSchedulerHost() != null && host.part.getSchedulerHosts() != null) {
        known.add(host.part.getSchedulerHost());
        notation = host.part.getSchedulerHosts();
      }
    }
    return HostList.expand(notation).stream().filter(known::add).map(Host::unheard).toList();
  }

  private static void link(Host parent, Hop hop, Host child) {
    // Hops come from users' files. One that would close a cycle is left out.
    for (Host above = parent; above != null; above = above.parent) {
      if (above.name.equals(child.name)) {
        return;
      }
    }
    if (child.parent == null) {
      child.parent = parent;
      child.hop = hop;
      parent.children.add(child);
    }
  }

  private static void tieToParent(Host child) {
    double errorSeconds = child.at(child.part.getArrivedNanos()) - child.hopAnswered();
    child.offsetSeconds -= Seconds.either(errorSeconds, 0);
  }
}
