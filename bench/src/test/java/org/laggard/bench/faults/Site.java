package org.laggard.bench.faults;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.bench.cluster.TestCluster;
import org.laggard.bench.site.BrokerCluster;
import org.laggard.bench.site.BrokerMain;
import org.laggard.bench.site.FlinkCluster;
import org.laggard.bench.site.Service;
import org.laggard.bench.support.Stack;
import org.laggard.cli.local.Ports;
import org.laggard.flink.PipelineJob;
import org.laggard.flink.kafka.TopicSetup;
import org.laggard.schemas.KafkaSettings;

/** Laggard as a site runs it, every part a process: two nodes, Kafka, Flink and the server. */
final class Site implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(4);
  private static final Duration PAUSE = Duration.ofMillis(500);
  private static final int PARTITIONS_PER_BROKER = 4;

  final TestCluster nodes = TestCluster.start(2);
  final String kafka;
  final List<Service> brokers;
  final FlinkCluster flink;
  final Service server;
  final Service firstAgent;

  /** On n2, the node of the slow rank. */
  final Service agent;

  /** A small file system of the second agent's own, which may be filled. */
  final Path agentDisk = nodes.probeDirectory("n2").resolveSibling("agent");

  private final String listen = Ports.text(Ports.free());

  Site(Path folder, int brokerCount) throws IOException {
    if (brokerCount == 1) {
      var address = new InetSocketAddress(nodes.bridgeAddress(), Ports.free().getPort());
      kafka = Ports.text(address);
      brokers = List.of(new Service(BrokerMain.command(folder.resolve("kafka"), address)));
    } else {
      var cluster = new BrokerCluster(folder.resolve("kafka"), nodes.bridgeAddress(), brokerCount);
      kafka = cluster.bootstrap();
      brokers = cluster.brokers;
    }
    onSecondNode("mkdir", "-p", agentDisk);
    onSecondNode("mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", agentDisk);
    flink = new FlinkCluster(folder.resolve("flink"));
    try (Admin admin = Admin.create(KafkaSettings.plain(kafka).properties())) {
      await()
          .atMost(PATIENCE)
          .failFast(() -> brokers.forEach(Service::requireAlive))
          .ignoreExceptions()
          .until(() -> admin.describeCluster().nodes().get().size() == brokerCount);
    }
    TopicSetup.ensure(KafkaSettings.plain(kafka), PARTITIONS_PER_BROKER * brokerCount);
    server =
        new Service(
            Checkout.laggard("server", "--kafka", kafka, "--listen", listen)
                .args("--data", folder.resolve("server"))
                .env("LAGGARD_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1"));
    firstAgent = new Service(nodes.agent("n1", kafka));
    agent = new Service(nodes.agent("n2", kafka));
  }

  void submitJobs(int parallelism) {
    waitFor("two TaskManagers", () -> flink.taskManagersRegistered() == 2);
    flink.submit(PipelineJob.RUN, kafka, "--parallelism", parallelism);
    flink.submit(PipelineJob.FLEET, kafka);
    waitFor("both nodes", () -> ask("/api/nodes").size() == 2);
  }

  void onSecondNode(Object... words) {
    nodes.on("n2", Command.of(words)).run().orThrow();
  }

  JsonNode awaitReport(Predicate<JsonNode> condition) {
    return await()
        .atMost(PATIENCE)
        .pollInterval(PAUSE)
        .until(() -> ask("/api/jobs/" + SteadyJob.NAME), condition);
  }

  /** Returns once records of this moment flow from both nodes, and both jobs have checkpointed. */
  JsonNode awaitRecovery() {
    Instant now = Instant.now();
    for (PipelineJob job : PipelineJob.values()) {
      waitFor(job.title(), () -> flink.checkpointedMillis(job) > now.toEpochMilli());
    }
    return awaitReport(
        report ->
            report.has("updatedAt")
                && Instant.parse(report.path("updatedAt").asText()).isAfter(now)
                && report.path("silentHosts").isEmpty());
  }

  @Override
  public void close() {
    List.of(firstAgent, agent, server).forEach(Service::close);
    brokers.forEach(Service::close);
    flink.close();
    nodes.close();
  }

  private void waitFor(String what, Callable<Boolean> condition) {
    await(what)
        .atMost(PATIENCE)
        .pollInterval(PAUSE)
        .until(
            () -> {
              List.of(firstAgent, agent, server).forEach(Service::requireAlive);
              brokers.forEach(Service::requireAlive);
              flink.requireAlive();
              return condition.call();
            });
  }

  private JsonNode ask(String path) {
    return Stack.fetch(URI.create("http://" + listen + path))
        .map(Stack::parse)
        .orElse(MissingNode.getInstance());
  }
}
