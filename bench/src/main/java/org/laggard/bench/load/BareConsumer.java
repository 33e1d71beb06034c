package org.laggard.bench.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Properties;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.laggard.flink.kafka.Message;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.Sample;
import org.laggard.schemas.Topics;

/**
 * The yardstick: one tuned consumer that decodes every sample with Avro's reader, and does nothing
 * with it.
 */
final class BareConsumer {
  private static final byte[] TICK_KEY = Message.TICK_KEY.getBytes(UTF_8);

  private static final int HEADER_BYTES = 10;
  private static final DatumReader<Sample> AVRO = new SpecificDatumReader<>(Sample.class);

  private BareConsumer() {}

  /** Returns once it has decoded this many rank-samples. */
  static void read(KafkaSettings kafka, long rankSamples) throws IOException {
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

          if (!Arrays.equals(record.key(), TICK_KEY)
              && decode(record.value()).getBody() instanceof RunSample run) {
            decoded += run.getRanks().size();
          }
        }
      }
    }
  }

  private static Sample decode(byte[] value) throws IOException {
    return AVRO.read(
        null,
        DecoderFactory.get().binaryDecoder(value, HEADER_BYTES, value.length - HEADER_BYTES, null));
  }
}
