package org.laggard.bench.site;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.Topics;

/** Finds out what a test's broker lets a client do, by doing it. */
public final class Rights {
  private final List<String> allowed = new ArrayList<>();

  private Rights() {}

  public static List<String> of(KafkaSettings client) throws Exception {
    var rights = new Rights();
    try (Admin admin = Admin.create(client.properties())) {
      rights.attempt(
          "describe samples",
          () -> admin.describeTopics(List.of(Topics.SAMPLES)).allTopicNames().get());
      for (String topic : List.of(Topics.SAMPLES, Topics.RUNS, Topics.NODES, Topics.BASELINES)) {
        rights.attempt("write " + topic, () -> write(client, topic));
        rights.attempt("read " + topic, () -> read(client, topic));
      }
      var cut = Map.of(new TopicPartition(Topics.SAMPLES, 0), RecordsToDelete.beforeOffset(1));
      rights.attempt("delete records", () -> admin.deleteRecords(cut).all().get());
      var topic = new ConfigResource(ConfigResource.Type.TOPIC, Topics.SAMPLES);
      var change =
          new AlterConfigOp(new ConfigEntry("retention.ms", "1000000"), AlterConfigOp.OpType.SET);
      rights.attempt(
          "change a topic",
          () -> admin.incrementalAlterConfigs(Map.of(topic, List.of(change))).all().get());
      var another = new NewTopic("another", 1, (short) 1);
      rights.attempt("create a topic", () -> admin.createTopics(List.of(another)).all().get());
      rights.attempt(
          "delete a topic", () -> admin.deleteTopics(List.of(Topics.REJECTS)).all().get());
    }
    return rights.allowed;
  }

  private void attempt(String what, Callable<?> action) throws Exception {
    try {
      action.call();
      allowed.add(what);
    } catch (ExecutionException | AuthorizationException e) {
      if (!(e instanceof AuthorizationException
          || e.getCause() instanceof AuthorizationException)) {
        throw e;
      }
    }
  }

  private static Object write(KafkaSettings client, String topic) throws Exception {
    var bytes = new ByteArraySerializer();
    try (var producer = new KafkaProducer<>(client.properties(), bytes, bytes)) {
      return producer.send(new ProducerRecord<>(topic, new byte[] {'k'}, new byte[] {'v'})).get();
    }
  }

  private static Object read(KafkaSettings client, String topic) {
    var text = new StringDeserializer();
    try (var consumer = new KafkaConsumer<>(client.properties(), text, text)) {
      consumer.assign(List.of(new TopicPartition(topic, 0)));
      consumer.seekToBeginning(consumer.assignment());
      return consumer.poll(Duration.ofMinutes(1));
    }
  }
}
