package org.laggard.cli.stack;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** Loopback ports for parts that must be told their port before they start. */
public final class Ports {
  public static final String LOOPBACK = "127.0.0.1";

  // Below Linux's ephemeral range, so that no outgoing connection takes a port before it is bound.
  private static final int FIRST = 20_000;
  private static final int COUNT = 12_000;
  private static final AtomicInteger cursor =
      new AtomicInteger(ThreadLocalRandom.current().nextInt(COUNT));

  private Ports() {}

  /** A loopback address that nothing listens on, and that this process was not given before. */
  public static InetSocketAddress free() {
    for (int tries = 1; ; tries++) {
      int port = FIRST + Math.floorMod(cursor.getAndIncrement(), COUNT);
      var address = new InetSocketAddress(LOOPBACK, port);
      try {
        tryToBind(address);
        return address;
      } catch (IOException taken) {
        if (tries == COUNT) {
          throw new UncheckedIOException(taken);
        }
      }
    }
  }

  static void tryToBind(InetSocketAddress address) throws IOException {
    try (var socket = new ServerSocket()) {
      socket.bind(address);
    }
  }

  /** HOST:PORT, with an IPv6 address in brackets. */
  public static String text(InetSocketAddress address) {
    String host = address.getHostString();
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort();
  }

  /** Where other hosts reach a listener: a wildcard address stands for this host's name. */
  static InetSocketAddress advertised(InetSocketAddress listener) throws IOException {
    return listener.getAddress().isAnyLocalAddress()
        ? InetSocketAddress.createUnresolved(
            InetAddress.getLocalHost().getCanonicalHostName(), listener.getPort())
        : listener;
  }
}
