package org.laggard.cli.stack;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.laggard.cli.local.Ports;
import org.laggard.schemas.UserError;

/** Where the stack will listen, tried before anything starts so that a refusal comes at once. */
record Addresses(InetSocketAddress kafka, InetSocketAddress prometheus) {
  static final int SERVER_PORT = 9470;
  static final int KAFKA_PORT = 9092;
  private static final int PROMETHEUS_PORT = 9090;

  static Addresses of(UpOptions options) {
    InetSocketAddress server =
        options.server.settings(new Properties(), Path.of(""), true).http().listen();
    requireFree("--listen", server);
    // Only one stack has the usual server port, so only that one tries for the other usual ports.
    boolean usual = server.getPort() == SERVER_PORT;
    InetSocketAddress kafka = choose("--kafka-listen", options.kafkaListen, usual, KAFKA_PORT);
    if (kafka.equals(server)) {
      throw UserError.usage("--listen and --kafka-listen need different ports.");
    }
    return new Addresses(
        kafka, choose("--prometheus-listen", options.prometheusListen, usual, PROMETHEUS_PORT));
  }

  private static InetSocketAddress choose(
      String option, @Nullable String given, boolean tryUsual, int usualPort) {
    if (given != null) {
      InetSocketAddress address = Ports.parse(option, given);
      requireFree(option, address);
      return address.getPort() != 0
          ? address
          : new InetSocketAddress(address.getAddress(), Ports.free().getPort());
    }
    InetSocketAddress usual = Ports.loopback(usualPort);
    return tryUsual && Ports.isFree(usual) ? usual : Ports.free();
  }

  private static void requireFree(String option, InetSocketAddress address) {
    try {
      Ports.tryToBind(address);
    } catch (IOException e) {
      throw UserError.failed(
          "Cannot listen on %s (%s); give another %s."
              .formatted(Ports.text(address), UserError.causeOf(e), option));
    }
  }
}
