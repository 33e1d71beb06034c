package org.laggard.cli.stack;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;
import org.laggard.cli.local.Ports;

/**
 * A real one-node KRaft broker in this JVM. It has two listeners: CLIENTS, on the address given,
 * and LOCAL, on a loopback port, for the parts in this process.
 *
 * @param address HOST:PORT of the CLIENTS listener
 * @param localAddress HOST:PORT of the LOCAL listener, which differs from one start to the next
 */
public record EmbeddedBroker(KafkaRaftServer server, String address, String localAddress)
    implements AutoCloseable {
  // Fixed, so that a directory formatted by an earlier start is recognised.
  private static final String CLUSTER_ID = "bGFnZ2FyZC1lbWJlZGRlZA";
  private static final int NODE_ID = 1;

  /** Starts a broker for anyone on {@code directory}, new or used, and returns once it serves. */
  public static EmbeddedBroker start(Path directory, InetSocketAddress listen) throws IOException {
    return start(directory, listen, Map.of());
  }

  /** As above, with broker settings that replace the defaults, such as {@link GuardedBroker}'s. */
  public static EmbeddedBroker start(
      Path directory, InetSocketAddress listen, Map<String, String> overrides) throws IOException {
    return start(directory, listen, Ports.advertised(listen), overrides);
  }

  /** As above, for clients that know it under another address. */
  static EmbeddedBroker start(
      Path directory,
      InetSocketAddress listen,
      InetSocketAddress knownAs,
      Map<String, String> overrides)
      throws IOException {
    String advertised = Ports.text(knownAs);
    String local = Ports.text(Ports.free());
    String controller = Ports.text(Ports.free());
    Map<String, String> settings = new HashMap<>(oneNodeSettings());
    settings.put("log.dirs", directory.toAbsolutePath().toString());
    settings.put(
        "listeners",
        "CLIENTS://%s,LOCAL://%s,CONTROLLER://%s".formatted(Ports.text(listen), local, controller));
    settings.put("advertised.listeners", "CLIENTS://%s,LOCAL://%s".formatted(advertised, local));
    settings.put("controller.quorum.voters", NODE_ID + "@" + controller);
    settings.put("broker.session.timeout.ms", sessionMillis(directory));
    settings.putAll(overrides);

    format(directory.toAbsolutePath().toString());
    var server = new KafkaRaftServer(new KafkaConfig(settings, false), Time.SYSTEM);
    server.startup();
    return new EmbeddedBroker(server, advertised, local);
  }

  @Override
  public void close() {
    server.shutdown();
    server.awaitShutdown();
  }

  private static Map<String, String> oneNodeSettings() {
    return Map.ofEntries(
        Map.entry("process.roles", "broker,controller"),
        Map.entry("node.id", Integer.toString(NODE_ID)),
        Map.entry("controller.listener.names", "CONTROLLER"),
        Map.entry("inter.broker.listener.name", "LOCAL"),
        Map.entry(
            "listener.security.protocol.map",
            "CLIENTS:PLAINTEXT,LOCAL:PLAINTEXT,CONTROLLER:PLAINTEXT"),
        Map.entry("auto.create.topics.enable", "false"),
        Map.entry("offsets.topic.replication.factor", "1"),
        Map.entry("offsets.topic.num.partitions", "1"),
        Map.entry("group.initial.rebalance.delay.ms", "0"),
        Map.entry("num.network.threads", "1"),
        Map.entry("num.io.threads", "2"),
        Map.entry("background.threads", "2"),
        Map.entry("log.cleaner.dedupe.buffer.size", Integer.toString(8 << 20)),
        Map.entry("broker.heartbeat.interval.ms", "250"));
  }

  /**
   * After SIGKILL the new broker may register only once the old one's session has run out, so it is
   * short then. Otherwise it is long, or a broker starved by the jobs beside it would be fenced.
   */
  private static String sessionMillis(Path directory) {
    boolean killed =
        Files.exists(directory.resolve("meta.properties"))
            && !Files.exists(directory.resolve(".kafka_cleanshutdown"));
    return killed ? "3000" : "20000";
  }

  private static void format(String directory) throws IOException {
    try {
      new Formatter()
          .setPrintStream(
              new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
          .setNodeId(NODE_ID)
          .setClusterId(CLUSTER_ID)
          .setControllerListenerName("CONTROLLER")
          .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
          .setMetadataLogDirectory(directory)
          .addDirectory(directory)
          .setIgnoreFormatted(true)
          .run();
    } catch (Exception e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}
