package org.laggard.server.feed;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.Topics;
import org.laggard.schemas.UserError;
import org.laggard.schemas.codec.Codec;

/** The server's Kafka clients. Their failures are {@link KafkaException}s. */
public final class KafkaConnection implements AutoCloseable {
  static final List<String> TOPICS = List.of(Topics.RUNS, Topics.NODES, Topics.REJECTS);

  private static final String PATIENCE_MILLIS = "15000";

  private final Properties site;

  /** Made anew after a failure, as only a new client reads a renewed certificate. */
  private @Nullable Admin admin;

  private KafkaConnection(Properties site) {
    this.site = site;
  }

  /** Fails with one sentence unless Kafka answers. The topics need not exist yet. */
  public static KafkaConnection connect(Properties site) {
    try {
      var broker = new KafkaConnection(site);
      broker.topicIds();
      return broker;
    } catch (KafkaException e) {
      throw UserError.failed(explain(site, e));
    }
  }

  public String explain(KafkaException failure) {
    return explain(site, failure);
  }

  private static String explain(Properties site, KafkaException failure) {
    String address = site.getProperty("bootstrap.servers");
    return failure instanceof TimeoutException
        ? "Kafka at %s does not answer; check the address, and --kafka-config if it needs TLS or SASL."
            .formatted(address)
        : "Cannot use Kafka at %s: %s.".formatted(address, UserError.causeOf(failure));
  }

  /** To the runs topic, which the fleet job reads. */
  public void send(String key, SpecificRecord record) {
    Properties settings =
        with(
            Map.of(
                "max.block.ms",
                "5000",
                "max.request.size",
                Codec.MAX_RECORD_BYTES,
                "request.timeout.ms",
                "5000",
                "delivery.timeout.ms",
                PATIENCE_MILLIS));
    try (var producer =
        new KafkaProducer<>(settings, new StringSerializer(), new ByteArraySerializer())) {
      await(producer.send(new ProducerRecord<>(Topics.RUNS, key, Codec.encode(record))));
    }
  }

  /** The partitions that exist, each with the id of its topic. */
  synchronized Map<TopicPartition, String> topicIds() {
    if (admin == null) {
      admin =
          Admin.create(
              with(
                  Map.of(
                      "default.api.timeout.ms",
                      PATIENCE_MILLIS,
                      "request.timeout.ms",
                      PATIENCE_MILLIS)));
    }
    try {
      return topicIds(admin);
    } catch (KafkaException e) {
      close();
      throw e;
    }
  }

  private static Map<TopicPartition, String> topicIds(Admin admin) {
    Map<TopicPartition, String> existing = new HashMap<>();
    for (var described : admin.describeTopics(TOPICS).topicNameValues().values()) {
      try {
        TopicDescription topic = await(described);
        for (int number = 0; number < topic.partitions().size(); number++) {
          existing.put(new TopicPartition(topic.name(), number), topic.topicId().toString());
        }
      } catch (UnknownTopicOrPartitionException notYet) {
        // The pipeline creates it when it first starts.
      }
    }
    return existing;
  }

  /** It joins no group: the ledger holds its offsets. */
  KafkaConsumer<byte[], byte[]> newConsumer() {
    Properties settings =
        with(
            Map.of(
                // Each poll is one transaction, so let the broker gather records for a moment.
                "fetch.min.bytes",
                1 << 20,
                "fetch.max.wait.ms",
                200,
                "fetch.max.bytes",
                16 << 20,
                "max.partition.fetch.bytes",
                4 << 20,
                "max.poll.records",
                5000,
                "isolation.level",
                "read_committed"));
    settings.remove("group.id");
    settings.setProperty("enable.auto.commit", "false");
    settings.setProperty("auto.offset.reset", "earliest");
    settings.setProperty("allow.auto.create.topics", "false");
    return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  private Properties with(Map<String, ?> defaults) {
    var settings = new Properties();
    settings.putAll(defaults);
    settings.putAll(site);
    return settings;
  }

  private static <T> T await(Future<T> result) {
    try {
      return result.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof KafkaException known ? known : new KafkaException(e);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  @Override
  public synchronized void close() {
    if (admin != null) {
      admin.close(Duration.ZERO);
      admin = null;
    }
  }
}
