package org.laggard.agent.run;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.files.MalformedFileException;
import org.laggard.agent.files.UserFile;
import org.laggard.agent.node.TcpTraffic.Packets;
import org.laggard.schemas.Rdma;
import org.laggard.schemas.TcpTotal;
import org.laggard.schemas.TransportTotals;

/**
 * Follows the TCP traffic between one run's ranks. Connections are listed only once the interfaces
 * have sent enough that some of it could matter, so a node on shared memory and RDMA pays little.
 */
final class TransportWatch {
  /** A rank that TCP holds back sends this many in a second. */
  private static final long PACKETS_WORTH_A_LISTING = 1000;

  private static final Pattern PORT = Pattern.compile("\\b\\d{1,5}\\b");

  private final Set<Integer> ports = new HashSet<>();
  private final Set<Rank> asked = new HashSet<>();
  private @Nullable Packets listedAt;
  private TcpTotal withinNode = new TcpTotal();
  private TcpTotal betweenNodes = new TcpTotal();

  /** Null while there is neither TCP within the node nor a port for RDMA to tell of. */
  @Nullable TransportTotals read(Readers readers, List<Rank> ranks, long uid, boolean spansNodes) {
    Rdma rdma = spansNodes ? readers.fabricPorts.state(readers.node().getPorts()) : Rdma.NONE;
    Packets now = readers.tcpTraffic.packets();
    if (listedAt == null) {
      listedAt = now;
    }
    long packets =
        now.loopback()
            - listedAt.loopback()
            + (rdma == Rdma.NONE ? 0 : now.others() - listedAt.others());
    // The sum falls when an interface is removed.
    if (Math.abs(packets) >= PACKETS_WORTH_A_LISTING) {
      listedAt = now;
      list(readers, ranks, uid);
    }
    return rdma == Rdma.NONE && withinNode.getSegments() == 0
        ? null
        : new TransportTotals(withinNode, betweenNodes, rdma);
  }

  private void list(Readers readers, List<Rank> ranks, long uid) {
    for (Rank rank : ranks) {
      if (rank.hasLeftInit() && asked.add(rank)) {
        learnPorts(readers, rank.file());
      }
    }
    if (!ports.isEmpty()) {
      TransportTotals open = readers.tcpTraffic.acceptedOn(ports, uid);
      withinNode = larger(withinNode, open.getWithinNode());
      betweenNodes = larger(betweenNodes, open.getBetweenNodes());
    }
  }

  private void learnPorts(Readers readers, UserFile file) {
    try {
      PORT.matcher(readers.rankFile.loadFacts(file::read).getOrDefault("tcp_ports", ""))
          .results()
          .forEach(port -> ports.add(Integer.valueOf(port.group())));
    } catch (IOException | MalformedFileException ignored) {
      // The rank's own reading meets the same failure, and reports it as a gap.
    }
  }

  /** A connection's counters go when it closes, as all do in MPI_Finalize. */
  private static TcpTotal larger(TcpTotal known, TcpTotal open) {
    return open.getSegments() > known.getSegments() ? open : known;
  }
}
