package org.laggard.flink.kafka;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.Topics;
import org.laggard.schemas.UserError;
import org.laggard.schemas.codec.Codec;

/** Creates the topics that are missing, and checks those that a site made itself. */
public final class TopicSetup {
  /** The largest record, and room for its key and headers. */
  static final int MAX_MESSAGE_BYTES = Codec.MAX_RECORD_BYTES + (64 << 10);

  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final int MAX_REPLICAS = 3;
  private static final String TIMESTAMP_TYPE = "message.timestamp.type";
  private static final String APPEND_TIME = "LogAppendTime";
  private static final String CLEANUP = "cleanup.policy";

  /** What the jobs would silently go wrong without. */
  private record Need(String topic, String setting, String value) {}

  private static final List<Need> NEEDS =
      List.of(
          new Need(Topics.SAMPLES, TIMESTAMP_TYPE, APPEND_TIME),
          new Need(Topics.RUNS, TIMESTAMP_TYPE, APPEND_TIME),
          new Need(Topics.RUNS, CLEANUP, "delete"),
          new Need(Topics.BASELINES, CLEANUP, "compact"));

  private TopicSetup() {}

  /** With one partition each, for one host. */
  public static void ensure(KafkaSettings kafka) {
    ensure(kafka, 1);
  }

  /** {@code partitions} applies to the samples and runs topics, where they are created. */
  public static void ensure(KafkaSettings kafka, int partitions) {
    Properties client = kafka.properties();
    client.putIfAbsent("default.api.timeout.ms", Long.toString(PATIENCE.toMillis()));
    client.putIfAbsent("request.timeout.ms", Long.toString(PATIENCE.toMillis()));
    try (Admin admin = Admin.create(client)) {
      Set<String> existing = admin.listTopics().names().get();
      int replicas = Math.min(admin.describeCluster().nodes().get().size(), MAX_REPLICAS);
      create(
          admin,
          topics(partitions, (short) replicas).stream()
              .filter(topic -> !existing.contains(topic.name()))
              .toList());
      for (Need need : NEEDS) {
        if (existing.contains(need.topic())) {
          check(admin, need);
        }
      }
    } catch (ExecutionException | KafkaException e) {
      throw UserError.failed(
          e.getCause() instanceof TimeoutException
              ? "Kafka at %s did not answer in time; check the address, and --kafka-config if it needs TLS or SASL."
                  .formatted(kafka)
              : "Cannot set up the topics at %s: %s.".formatted(kafka, UserError.causeOf(e)));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw UserError.failed("Interrupted while setting up the topics at " + kafka + ".");
    }
  }

  /** Every topic, as it is created. */
  public static List<NewTopic> topics(int partitions, short replicas) {
    return List.of(
        topic(Topics.SAMPLES, partitions, replicas, "delete", Optional.of(Duration.ofHours(6))),
        topic(Topics.RUNS, partitions, replicas, "delete", Optional.of(Duration.ofDays(3))),
        // One partition, so that the server reads the heartbeats before the time that follows them.
        topic(Topics.NODES, 1, replicas, "compact,delete", Optional.of(Duration.ofDays(7))),
        topic(Topics.BASELINES, 1, replicas, "compact", Optional.empty()),
        topic(Topics.REJECTS, 1, replicas, "delete", Optional.of(Duration.ofDays(7))));
  }

  /** One setting of a topic, as the broker has it now. */
  public static String setting(Admin admin, String topic, String name)
      throws ExecutionException, InterruptedException {
    var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    return admin
        .describeConfigs(List.of(resource))
        .all()
        .get()
        .values()
        .iterator()
        .next()
        .get(name)
        .value();
  }

  private static NewTopic topic(
      String name, int partitions, short replicas, String cleanup, Optional<Duration> retention) {
    Map<String, String> settings = new HashMap<>();
    settings.put(TIMESTAMP_TYPE, APPEND_TIME);
    settings.put(CLEANUP, cleanup);
    settings.put("max.message.bytes", Integer.toString(MAX_MESSAGE_BYTES));
    // Only closed segments are deleted or compacted.
    settings.put("segment.ms", Long.toString(Duration.ofHours(1).toMillis()));
    retention.ifPresent(time -> settings.put("retention.ms", Long.toString(time.toMillis())));
    return new NewTopic(name, partitions, replicas).configs(settings);
  }

  private static void create(Admin admin, List<NewTopic> topics)
      throws ExecutionException, InterruptedException {
    for (KafkaFuture<Void> created : admin.createTopics(topics).values().values()) {
      try {
        created.get();
      } catch (ExecutionException e) {
        // The other job may have been quicker.
        if (!(e.getCause() instanceof TopicExistsException)) {
          throw e;
        }
      }
    }
  }

  private static void check(Admin admin, Need need)
      throws ExecutionException, InterruptedException {
    String actual = setting(admin, need.topic(), need.setting());
    if (!need.value().equals(actual)) {
      throw UserError.failed(
          "The topic %s has %s=%s and needs %s; change it with kafka-configs.sh."
              .formatted(need.topic(), need.setting(), actual, need.value()));
    }
  }
}
