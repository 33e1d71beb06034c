package org.laggard.bench.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.support.Checkout;
import org.laggard.bench.support.Stack;
import org.laggard.cli.local.Ports;
import org.laggard.cli.server.ServerOptions;
import org.laggard.cli.stack.EmbeddedBroker;
import org.laggard.flink.kafka.TopicSetup;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.NodeCleared;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.Topics;
import org.laggard.schemas.UserError;
import org.laggard.schemas.codec.Codec;
import org.laggard.server.Server;
import org.laggard.server.ServerSettings;
import org.laggard.server.client.ServerClient;
import org.laggard.server.http.HttpSettings;
import org.laggard.server.ledger.Retention;

/** The server against a real broker, with this test in the place of the Flink jobs. */
class ServerIT {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  @TempDir Path folder;

  private final InetSocketAddress address = Ports.free();
  private final KafkaSettings kafka = KafkaSettings.plain(Ports.text(address));

  @Test
  void takesEachRecordOnceThroughBadRecordsRestartsAndABrokerThatLostEverything() throws Exception {
    try (var broker = EmbeddedBroker.start(folder.resolve("kafka"), address)) {
      try (Server server = start(kafka.properties(), false)) {
        assertThat(server.isReady()).as("before there are topics").isFalse();
        TopicSetup.ensure(kafka, 2);
        await("an empty cluster").atMost(PATIENCE).until(server::isReady);

        Publisher.send(kafka, Topics.RUNS, "not a record".getBytes(UTF_8));
        Publisher.send(kafka, Topics.REJECTS, new byte[] {1});
        Publisher.send(kafka, Topics.RUNS, snapshot(1));
        Publisher.send(kafka, Topics.NODES, Codec.encode(BusyFleet.heard("n1", Instant.now())));
        eventually(() -> assertCounted(server, 1));
        eventually(() -> assertThat(client(server).nodes()).hasSize(1));
      }
      Publisher.send(kafka, Topics.RUNS, snapshot(1));
      Publisher.send(kafka, Topics.RUNS, snapshot(2));

      try (Server server = start(kafka.properties(), true)) {
        eventually(() -> assertCounted(server, 2));
        assertThat(Stack.fetch(server.url().resolve("/healthy"))).isPresent();
        assertThat(Stack.fetch(server.url().resolve("/ready"))).as("on an old heartbeat").isEmpty();
        Publisher.send(kafka, Topics.NODES, Codec.encode(BusyFleet.heard("n1", Instant.now())));
        eventually(() -> assertThat(Stack.fetch(server.url().resolve("/ready"))).isPresent());
      }
      makeRunsTopicAnew();

      try (Server server = start(kafka.properties(), true)) {
        assertOperatorCanRetireAHost(server);
        Publisher.send(kafka, Topics.RUNS, snapshot(3));
        for (int past = 0; past < 5; past++) {
          Publisher.send(kafka, Topics.RUNS, snapshot(1));
        }
        eventually(() -> assertCounted(server, 3));
        Path copy = folder.resolve("copy.db");
        Checkout.laggard("backup", "--data", folder.toString(), copy.toString()).run().orThrow();
        assertThat(copy).isNotEmptyFile();
      }
    }
  }

  @Test
  void aBrokerThatDoesNotAnswerGetsOneSentenceAndLeavesNothingLocked() {
    Properties impatient = kafka.properties();
    impatient.setProperty("default.api.timeout.ms", "300");
    impatient.setProperty("request.timeout.ms", "300");

    for (int attempt = 0; attempt < 2; attempt++) {
      assertThatThrownBy(() -> start(impatient, false))
          .isInstanceOf(UserError.class)
          .hasMessageStartingWith("Kafka at " + kafka + " does not answer");
    }
  }

  private void assertOperatorCanRetireAHost(Server server) throws IOException {
    String token = Files.readString(folder.resolve("server/operator.token")).strip();
    var operator = new ServerClient(server.url(), token);
    assertThatThrownBy(() -> operator.clear("n9")).hasMessageContaining("No host 'n9'");

    operator.retire("n1");

    assertThat(operator.nodes()).isEmpty();
    var bytes = new ByteArrayDeserializer();
    try (var consumer = new KafkaConsumer<>(kafka.properties(), bytes, bytes)) {
      consumer.assign(List.of(new TopicPartition(Topics.RUNS, 0)));
      consumer.seekToBeginning(consumer.assignment());
      assertThat(consumer.poll(PATIENCE).iterator().next().value())
          .isEqualTo(Codec.encode(new NodeCleared("n1")));
    }
  }

  private void makeRunsTopicAnew() throws Exception {
    try (Admin admin = Admin.create(kafka.properties())) {
      admin.deleteTopics(List.of(Topics.RUNS)).all().get();
      eventually(() -> assertThat(admin.listTopics().names().get()).doesNotContain(Topics.RUNS));
    }
    TopicSetup.ensure(kafka, 1);
  }

  private static void assertCounted(Server server, int runs) {
    String metrics = Stack.fetch(server.url().resolve("/metrics")).orElseThrow();
    assertThat(ServerScale.sum(metrics, "mpi_runs_ended_total")).isEqualTo(runs);
    assertThat(metrics)
        .contains("laggard_rejected_records_total{stage=\"server\",} 1.0")
        .contains("laggard_rejected_records_total{stage=\"pipeline\",} 1.0");
  }

  private Server start(Properties client, boolean expectAgent) {
    return Server.start(
        new ServerSettings(
            client,
            folder.resolve("server"),
            HttpSettings.loopback(0),
            new Retention(Duration.ofDays(1)),
            expectAgent,
            ServerOptions.LATE_RECORDS,
            new ServerSettings.Centre(false, List.of(), 0, 0)));
  }

  private static ServerClient client(Server server) {
    return new ServerClient(server.url(), null);
  }

  private static byte[] snapshot(int number) {
    Instant end = Instant.now();
    JobReport report = MadeUpRuns.report(number, List.of("n1"), end.minusSeconds(60), end, true);
    return Codec.encode(
        new RunSnapshot(1L, report, List.of(), List.of(), List.of(), 0L, List.of()));
  }

  private static void eventually(ThrowingRunnable assertion) {
    await().atMost(PATIENCE).untilAsserted(assertion);
  }
}
