package org.laggard.cli.local;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.laggard.schemas.UserError;

/** Loopback ports for parts that must be told their port before they start. */
public final class Ports {
  public static final String LOOPBACK = "127.0.0.1";

  private static final Pattern ADDRESS = Pattern.compile("\\[?(.+?)]?:(\\d{1,5})");

  // Below Linux's ephemeral range, so that no outgoing connection takes a port before it is bound.
  private static final int FIRST = 20_000;
  private static final int COUNT = 12_000;
  private static final AtomicInteger cursor =
      new AtomicInteger(ThreadLocalRandom.current().nextInt(COUNT));

  private Ports() {}

  /** A loopback address that nothing listens on, and that this process was not given before. */
  public static InetSocketAddress free() {
    for (int tries = 0; tries < COUNT; tries++) {
      int port = FIRST + Math.floorMod(cursor.getAndIncrement(), COUNT);
      var address = loopback(port);
      if (isFree(address)) {
        return address;
      }
    }
    throw UserError.failed("Cannot listen on any port of " + LOOPBACK + ".");
  }

  /** The value of an option that takes HOST:PORT. */
  public static InetSocketAddress parse(String option, String text) {
    Matcher parts = ADDRESS.matcher(text);
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > 65_535) {
      throw UserError.usage(option + " takes HOST:PORT, and not '" + text + "'.");
    }
    var address = new InetSocketAddress(parts.group(1), Integer.parseInt(parts.group(2)));
    if (address.isUnresolved()) {
      throw UserError.usage(option + " names the host '" + parts.group(1) + "', which is unknown.");
    }
    return address;
  }

  @SuppressWarnings("AddressSelection") // A literal address, so nothing is selected.
  public static InetSocketAddress loopback(int port) {
    return new InetSocketAddress(LOOPBACK, port);
  }

  public static boolean isFree(InetSocketAddress address) {
    try {
      tryToBind(address);
      return true;
    } catch (IOException taken) {
      return false;
    }
  }

  public static void tryToBind(InetSocketAddress address) throws IOException {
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
  public static InetSocketAddress advertised(InetSocketAddress listener) throws IOException {
    return listener.getAddress().isAnyLocalAddress()
        ? InetSocketAddress.createUnresolved(
            InetAddress.getLocalHost().getCanonicalHostName(), listener.getPort())
        : listener;
  }
}
