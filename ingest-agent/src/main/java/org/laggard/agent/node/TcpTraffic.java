package org.laggard.agent.node;

import static org.laggard.agent.node.SocketListing.figure;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.Rdma;
import org.laggard.schemas.TcpTotal;
import org.laggard.schemas.TransportTotals;

/** What has gone over the node's TCP connections, by owner and local port. Needs no privilege. */
public final class TcpTraffic {
  /** Enough for 256 ranks that all talk to each other. */
  private static final int MAX_SOCKETS = 100_000;

  private static final String ADDRESS = "\\[?(?:::ffff:)?([0-9a-f:.]+)]?(?:%\\S+)?:(\\d{1,5})";
  private static final Pattern SOCKET =
      Pattern.compile("\\d+ +\\d+ +" + ADDRESS + " +" + ADDRESS + " ");
  private static final Pattern BLANKS = Pattern.compile(" +");
  private static final int SENT_PACKETS_COLUMN = 9;

  /** Sent since the boot. What goes to any of the host's own addresses takes the loopback. */
  public record Packets(long loopback, long others) {}

  private record Ends(long uid, int localPort, String peer) {}

  private final KernelFiles kernel;
  private final Map<Ends, TcpTotal> totals = new HashMap<>();
  private final Set<String> ownAddresses = new HashSet<>();
  private boolean listed;
  private @Nullable Packets packets;

  public TcpTraffic(KernelFiles kernel) {
    this.kernel = kernel;
  }

  public void beginStep() {
    listed = false;
    packets = null;
    totals.clear();
    ownAddresses.clear();
  }

  /** Far cheaper than {@link #acceptedOn}. */
  public Packets packets() {
    if (packets == null) {
      long loopback = 0;
      long others = 0;
      for (String line : kernel.text("/proc/net/dev").lines().toList()) {
        String counters = line.substring(line.lastIndexOf(':') + 1).strip();
        Long word = KernelFiles.word(BLANKS.matcher(counters).replaceAll(" "), SENT_PACKETS_COLUMN);
        long sent = Objects.requireNonNullElse(word, 0L);
        if (line.strip().startsWith("lo:")) {
          loopback += sent;
        } else {
          others += sent;
        }
      }
      packets = new Packets(loopback, others);
    }
    return packets;
  }

  /** Of the connections that are open now. The ports are a user's word, so the owner must fit. */
  public TransportTotals acceptedOn(Set<Integer> ports, long uid) {
    if (!listed) {
      SocketListing.read("", this::take);
    }
    var transport = new TransportTotals(new TcpTotal(), new TcpTotal(), Rdma.NONE);
    totals.forEach(
        (ends, total) -> {
          if (ends.uid() == uid && ports.contains(ends.localPort())) {
            // Both ends of a connection within the node are listed.
            boolean within = ownAddresses.contains(ends.peer());
            TcpTotal sum = within ? transport.getWithinNode() : transport.getBetweenNodes();
            add(sum, total.getBytes(), total.getSegments());
          }
        });
    return transport;
  }

  void take(Stream<String> listing) {
    Ends ends = null;
    for (var lines = listing.limit(2L * MAX_SOCKETS).iterator(); lines.hasNext(); ) {
      String line = lines.next();
      if (!line.startsWith("\t")) {
        ends = note(line);
      } else if (ends != null) {
        add(
            totals.computeIfAbsent(ends, unused -> new TcpTotal()),
            figure(line, " bytes_acked:") + figure(line, " bytes_received:"),
            figure(line, " data_segs_out:") + figure(line, " data_segs_in:"));
      }
    }
    listed = true;
  }

  private @Nullable Ends note(String line) {
    Matcher socket = SOCKET.matcher(line);
    if (!socket.lookingAt()) {
      return null;
    }
    ownAddresses.add(socket.group(1));
    return new Ends(figure(line, " uid:"), Integer.parseInt(socket.group(2)), socket.group(3));
  }

  private static void add(TcpTotal total, long bytes, long segments) {
    total.setBytes(total.getBytes() + bytes);
    total.setSegments(total.getSegments() + segments);
  }
}
