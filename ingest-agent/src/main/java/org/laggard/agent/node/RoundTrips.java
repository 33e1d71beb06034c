package org.laggard.agent.node;

import static org.laggard.agent.node.SocketListing.figure;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.TcpPath;

/**
 * Finds the lowest TCP round-trip times from ranks to other hosts. Only their busy connections
 * count: the kernel's estimate moves with each segment, so a quiet one still shows the link as it
 * once was. It lists them once in a step at most.
 */
public final class RoundTrips {
  /** The filter spares it each rank's loopback connection to the launcher. */
  private static final String FILTER = "not dst 127.0.0.0/8";

  private static final int MAX_SOCKETS = 20_000;
  private static final int MAX_RANKS = 8;
  private static final int MAX_DESCRIPTORS = 512;
  private static final double BUSY_SHARE_OF_BUSIEST = 0.25;
  private static final Pattern SOCKET =
      Pattern.compile(
          "\\d+ +\\d+ +(?<local>\\S+):\\d+ +(?<peer>\\S+):\\d+ .*\\bino:(?<inode>\\d+)");
  private static final Pattern ROUND_TRIP = Pattern.compile("\\brtt:(\\d+(\\.\\d+)?)/");
  private static final Pattern LOOPBACK = Pattern.compile("(\\[::ffff:)?127\\..*|\\[::1]");

  /** Of the quickest paths, and of the slowest. */
  private static final int PATHS_AT_EACH_END = 3;

  /** The hashes of two addresses. */
  private record Ends(int from, int to) {}

  /** {@code newBytes} were acknowledged since the listing before. */
  private record Connection(
      Ends ends, long uid, long roundTripNanos, long ackedBytes, long newBytes) {}

  private final KernelFiles kernel;
  private final Duration recent;

  /** Keyed as a descriptor's link reads. */
  private Map<String, Connection> connections = Map.of();

  private boolean listed;

  /** A connection that has not sent within {@code recent} is never busy. */
  public RoundTrips(KernelFiles kernel, Duration recent) {
    this.kernel = kernel;
    this.recent = recent;
  }

  public void beginStep() {
    listed = false;
  }

  /** The quickest first. */
  public List<TcpPath> paths(List<Integer> pids, long uid) {
    if (!listed) {
      SocketListing.read(FILTER, this::take);
    }
    List<Connection> theirs = connectionsOf(pids, uid);
    long busiest = theirs.stream().mapToLong(Connection::newBytes).max().orElse(0);
    Map<Ends, Long> lowest =
        theirs.stream()
            .filter(
                each -> each.newBytes() > 0 && each.newBytes() >= BUSY_SHARE_OF_BUSIEST * busiest)
            .collect(Collectors.toMap(Connection::ends, Connection::roundTripNanos, Math::min));
    var paths = new ArrayList<TcpPath>();
    lowest.forEach((ends, nanos) -> paths.add(new TcpPath(ends.from(), ends.to(), nanos)));
    paths.sort(Comparator.comparingLong(TcpPath::getRoundTripNanos));
    if (paths.size() > 2 * PATHS_AT_EACH_END) {
      paths.subList(PATHS_AT_EACH_END, paths.size() - PATHS_AT_EACH_END).clear();
    }
    return paths;
  }

  /** Each socket has a line, and its figures the next. */
  void take(Stream<String> listing) {
    var found = new HashMap<String, Connection>();
    Matcher socket = null;
    long uid = 0;
    for (var lines = listing.limit(2L * MAX_SOCKETS).iterator(); lines.hasNext(); ) {
      String line = lines.next();
      Matcher millis = ROUND_TRIP.matcher(line);
      if (!line.startsWith("\t")) {
        socket = socketToAnotherHost(line);
        uid = figure(line, " uid:");
      } else if (socket != null && millis.find()) {
        long acked = figure(line, " bytes_acked:");
        String link = "socket:[" + socket.group("inode") + "]";
        Connection before = connections.get(link);
        boolean idle = figure(line, " lastsnd:") > recent.toMillis();
        long newBytes = idle ? 0 : acked - (before == null ? 0 : before.ackedBytes());
        found.put(
            link,
            new Connection(
                new Ends(hash(socket.group("local")), hash(socket.group("peer"))),
                uid,
                Math.round(Double.parseDouble(millis.group(1)) * 1e6),
                acked,
                newBytes));
      }
    }
    connections = found;
    listed = true;
  }

  private static @Nullable Matcher socketToAnotherHost(String line) {
    Matcher socket = SOCKET.matcher(line);
    if (!socket.lookingAt()) {
      return null;
    }
    String peer = socket.group("peer");
    boolean local = peer.equals(socket.group("local")) || LOOPBACK.matcher(peer).matches();
    return local ? null : socket;
  }

  /**
   * An IPv6 socket may have an IPv4 address. A string's own hash is alike for many in one network.
   */
  private static int hash(String address) {
    var hash = new CRC32();
    hash.update(address.replace("[::ffff:", "").replace("]", "").getBytes(StandardCharsets.UTF_8));
    return (int) hash.getValue();
  }

  private List<Connection> connectionsOf(List<Integer> pids, long uid) {
    if (kernel.list("/proc/" + pids.get(0) + "/fd").isEmpty()) {
      // Without privilege the ranks' descriptors are hidden. Their owner's connections stand in.
      return connections.values().stream().filter(each -> each.uid() == uid).toList();
    }
    var theirs = new ArrayList<Connection>();
    // Ranks from both ends of the node's block are the ones with neighbours elsewhere.
    for (int i = 0; i < Math.min(pids.size(), MAX_RANKS) && !connections.isEmpty(); i++) {
      String folder = "/proc/" + pids.get(i % 2 == 0 ? i / 2 : pids.size() - 1 - i / 2) + "/fd/";
      kernel.list(folder).stream()
          .limit(MAX_DESCRIPTORS)
          .map(descriptor -> connections.get(target(folder + descriptor)))
          .filter(Objects::nonNull)
          .forEach(theirs::add);
    }
    return theirs;
  }

  private String target(String link) {
    try {
      return Files.readSymbolicLink(kernel.path(link)).toString();
    } catch (IOException e) {
      return "";
    }
  }
}
