package org.laggard.bench.site;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.Uuid;
import org.laggard.agent.support.Command;
import org.laggard.cli.local.Ports;

/** Kafka brokers that are each a process and a controller too, with Kafka's own timeouts. */
public final class BrokerCluster implements AutoCloseable {
  private static final String SETTINGS =
      """
      node.id=%d
      process.roles=broker,controller
      listeners=PLAINTEXT://%s,CONTROLLER://%s
      controller.listener.names=CONTROLLER
      controller.quorum.voters=%s
      log.dirs=%s
      auto.create.topics.enable=false
      min.insync.replicas=2
      offsets.topic.num.partitions=3
      """;

  /** Broker n is at index n. */
  public final List<Service> brokers = new ArrayList<>();

  private final List<String> addresses = new ArrayList<>();

  public BrokerCluster(Path folder, String host, int size) throws IOException {
    Files.createDirectories(folder);
    List<String> controllers =
        IntStream.range(0, size).mapToObj(id -> Ports.text(Ports.free())).toList();
    String voters =
        IntStream.range(0, size)
            .mapToObj(id -> id + "@" + controllers.get(id))
            .collect(Collectors.joining(","));
    Uuid cluster = Uuid.randomUuid();
    for (int id = 0; id < size; id++) {
      addresses.add(Ports.text(new InetSocketAddress(host, Ports.free().getPort())));
      Path settings =
          Files.writeString(
              folder.resolve(id + ".properties"),
              SETTINGS.formatted(
                  id, addresses.get(id), controllers.get(id), voters, folder.resolve("log-" + id)));
      kafka("kafka.tools.StorageTool", "format", "--cluster-id=" + cluster, "--config", settings)
          .run()
          .orThrow();
      brokers.add(new Service(kafka("kafka.Kafka", settings)));
    }
  }

  public String bootstrap() {
    return String.join(",", addresses);
  }

  @Override
  public void close() {
    brokers.forEach(Service::close);
  }

  private static Command kafka(Object... words) {
    return Jvm.command(System.getProperty("java.class.path")).args(words);
  }
}
