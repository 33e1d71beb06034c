package org.laggard.bench.load;

import java.time.Duration;
import java.util.Properties;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.Sample;
import org.laggard.schemas.Topics;
import org.laggard.schemas.codec.Codec;

/** The yardstick: one tuned consumer that decodes every sample, and does nothing with it. */
final class BareConsumer {
  private BareConsumer() {}

  /** Returns once it has decoded this many rank-samples. */
  static void read(KafkaSettings kafka, long rankSamples) throws Codec.UndecodableException {
    Properties client = kafka.properties();
    client.put("auto.offset.reset", "earliest");
    client.put("receive.buffer.bytes", "-1");
    client.put("max.poll.records", "2000");
    client.put("check.crcs", "false");
    var bytes = new ByteArrayDeserializer();
    try (var consumer = new KafkaConsumer<>(client, bytes, bytes)) {
      consumer.assign(
          consumer.partitionsFor(Topics.SAMPLES).stream()
              .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
              .toList());
      long decoded = 0;
      while (decoded < rankSamples) {
        for (var record : consumer.poll(Duration.ofSeconds(1))) {
          if (Codec.decode(record.value()) instanceof Sample sample
              && sample.getBody() instanceof RunSample run) {
            decoded += run.getRanks().size();
          }
        }
      }
    }
  }
}
