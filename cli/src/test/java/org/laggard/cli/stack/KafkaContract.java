package org.laggard.cli.stack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.analysis.model.Settings;
import org.laggard.flink.PipelineJob;
import org.laggard.flink.kafka.TopicSetup;
import org.laggard.flink.local.LocalPipeline;
import org.laggard.schemas.FleetSnapshot;
import org.laggard.schemas.Heartbeat;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.NodeFacts;
import org.laggard.schemas.NodeHeard;
import org.laggard.schemas.Sample;
import org.laggard.schemas.Topics;
import org.laggard.schemas.codec.Codec;

/** What the jobs rely on in any Kafka. Each subclass supplies a broker. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class KafkaContract {
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final int PARTITIONS = 3;

  private AutoCloseable broker = () -> {};
  private AutoCloseable pipeline = () -> {};
  private KafkaSettings kafka;

  record Broker(String address, AutoCloseable stop) {}

  abstract Broker startBroker(Path folder) throws Exception;

  @BeforeAll
  void start(@TempDir Path folder) throws Exception {
    Broker started = startBroker(folder.resolve("kafka"));
    broker = started.stop();
    kafka = KafkaSettings.plain(started.address());
    TopicSetup.ensure(kafka, PARTITIONS);
    var jobs = LocalPipeline.start(folder.resolve("flink"), 2);
    pipeline = jobs;
    jobs.run(kafka, Settings.defaults(), PipelineJob.CHECKPOINT_INTERVAL);
  }

  @AfterAll
  void stop() throws Exception {
    pipeline.close();
    broker.close();
  }

  @Test
  void goesByTheBrokersClockAndNotTheSenders() throws Exception {
    Instant future = Instant.now().plus(Duration.ofDays(365));

    send("/ahead", heartbeat("ahead", future), future);

    NodeHeard heard = Codec.decode(awaitKey(Topics.NODES, "ahead").value(), NodeHeard.class);
    assertThat(heard.getHeardAt()).isBefore(Instant.now().plus(Duration.ofHours(1)));
    assertThat(heard.getClockSkewMillis()).isGreaterThan(Duration.ofDays(364).toMillis());
  }

  @Test
  void setsAsideRubbishOfTheLargestSizeAndGoesOn() throws Exception {
    byte[] rubbish = new byte[Codec.MAX_RECORD_BYTES];

    send("/after", rubbish, Instant.now());
    send("/after", heartbeat("after", Instant.now()), Instant.now());

    var rejected = awaitKey(Topics.REJECTS, "/after");
    assertThat(rejected.value()).hasSameSizeAs(rubbish);
    assertThat(rejected.headers().lastHeader("reason").value()).asString(UTF_8).contains("header");
    assertThat(awaitKey(Topics.NODES, "after").value()).isNotEmpty();
  }

  @Test
  void movesTimeThroughBothJobsWithNoAgent() throws Exception {
    var first = awaitKey(Topics.NODES, Topics.FLEET_KEY);
    var later =
        awaitRecord(Topics.NODES, r -> hasKey(r, Topics.FLEET_KEY) && r.offset() > first.offset());

    assertThat(Codec.decode(later.value(), FleetSnapshot.class).getAsOf())
        .isAfter(Codec.decode(first.value(), FleetSnapshot.class).getAsOf());
  }

  @Test
  void acceptsItsOwnTopicsAndRefusesOneThatIsSetUpWrongly() throws Exception {
    TopicSetup.ensure(kafka, PARTITIONS + 1);

    setBaselineCleanup("delete");
    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () ->
                assertThatThrownBy(() -> TopicSetup.ensure(kafka))
                    .hasMessageContaining("laggard.baselines has cleanup.policy=delete"));
  }

  private void setBaselineCleanup(String policy) throws Exception {
    var topic = new ConfigResource(ConfigResource.Type.TOPIC, Topics.BASELINES);
    var change =
        new AlterConfigOp(new ConfigEntry("cleanup.policy", policy), AlterConfigOp.OpType.SET);
    try (Admin admin = Admin.create(kafka.properties())) {
      admin.incrementalAlterConfigs(Map.of(topic, List.of(change))).all().get();
    }
  }

  private static byte[] heartbeat(String host, Instant wall) {
    var body =
        Heartbeat.newBuilder()
            .setVersion("test")
            .setNode(NodeFacts.newBuilder().setCores(1).build());
    return Codec.encode(
        new Sample("test", host, 1L, 1L, 1L, wall.toEpochMilli(), 0L, 1000, body.build()));
  }

  private void send(String key, byte[] value, Instant stamp) throws Exception {
    Properties client = kafka.properties();
    client.put("max.request.size", 2 * Codec.MAX_RECORD_BYTES);
    var bytes = new ByteArraySerializer();
    try (var producer = new KafkaProducer<>(client, bytes, bytes)) {
      producer
          .send(
              new ProducerRecord<>(
                  Topics.SAMPLES, null, stamp.toEpochMilli(), key.getBytes(UTF_8), value))
          .get();
    }
  }

  private ConsumerRecord<byte[], byte[]> awaitKey(String topic, String key) {
    return awaitRecord(topic, record -> hasKey(record, key));
  }

  private static boolean hasKey(ConsumerRecord<byte[], byte[]> record, String key) {
    return new String(record.key(), UTF_8).equals(key);
  }

  private ConsumerRecord<byte[], byte[]> awaitRecord(
      String topic, Predicate<ConsumerRecord<byte[], byte[]>> wanted) {
    var bytes = new ByteArrayDeserializer();
    List<ConsumerRecord<byte[], byte[]>> seen = new ArrayList<>();
    try (var consumer = new KafkaConsumer<>(kafka.properties(), bytes, bytes)) {
      consumer.assign(List.of(new TopicPartition(topic, 0)));
      consumer.seekToBeginning(List.of());
      await()
          .atMost(PATIENCE)
          .pollInSameThread()
          .until(
              () -> {
                consumer.poll(Duration.ofMillis(200)).forEach(seen::add);
                return seen.stream().anyMatch(wanted);
              });
    }
    return seen.stream().filter(wanted).findFirst().orElseThrow();
  }
}
