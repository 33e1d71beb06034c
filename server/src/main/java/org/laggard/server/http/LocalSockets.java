package org.laggard.server.http;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Asks the kernel whose socket is at the other end of a connection within this host. */
final class LocalSockets {
  // Columns of the tables in proc_net(5).
  private static final int LOCAL = 1;
  private static final int REMOTE = 2;
  private static final int UID = 7;
  private static final int INODE = 9;

  /** The tables can skip a row while other sockets come and go. */
  private static final List<String> TABLES = List.of("tcp6", "tcp", "tcp6", "tcp");

  private static final String IPV4_IN_IPV6 = "0000000000000000FFFF0000";

  private LocalSockets() {}

  static Optional<String> uidAt(InetSocketAddress client, InetSocketAddress server) {
    for (String table : TABLES) {
      try (Stream<String> rows = Files.lines(Path.of("/proc/net", table))) {
        Optional<String> uid = uidIn(rows, client, server);
        if (uid.isPresent()) {
          return uid;
        }
      } catch (IOException ignored) {
        // A kernel without IPv6 has no such table.
      }
    }
    return Optional.empty();
  }

  /** A socket that its owner has closed has no inode, and is listed as root's. */
  static Optional<String> uidIn(
      Stream<String> rows, InetSocketAddress client, InetSocketAddress server) {
    String from = spelled(client);
    String to = spelled(server);
    return rows.filter(row -> row.contains(from))
        .map(row -> row.strip().split(" +", -1))
        .filter(
            row -> isSame(row[LOCAL], from) && isSame(row[REMOTE], to) && !row[INODE].equals("0"))
        .map(row -> row[UID])
        .findFirst();
  }

  private static boolean isSame(String listed, String address) {
    return listed.equals(address) || listed.equals(IPV4_IN_IPV6 + address);
  }

  private static String spelled(InetSocketAddress address) {
    var text = new StringBuilder();
    IntBuffer words =
        ByteBuffer.wrap(address.getAddress().getAddress())
            .order(ByteOrder.nativeOrder())
            .asIntBuffer();
    while (words.hasRemaining()) {
      text.append("%08X".formatted(words.get()));
    }
    return text + ":%04X".formatted(address.getPort());
  }
}
