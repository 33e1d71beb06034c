package org.laggard.bench.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Properties;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.laggard.flink.kafka.Message;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.Sample;
import org.laggard.schemas.Tick;
import org.laggard.schemas.Topics;
import org.laggard.schemas.codec.Codec;

/**
 * Stands in for every agent of a fleet. Its times only count on a topic that keeps the sender's.
 */
final class SampleWriter implements AutoCloseable {
  private final Producer<byte[], byte[]> producer;
  private final AtomicReference<Exception> failure = new AtomicReference<>();
  private long bytes;

  SampleWriter(KafkaSettings kafka) {
    Properties client = kafka.properties();
    // An agent compresses each record alone, and a batch this small holds no second one.
    client.put("compression.type", "lz4");
    client.put("batch.size", "16384");
    producer = new KafkaProducer<>(client, new ByteArraySerializer(), new ByteArraySerializer());
  }

  void send(Sample sample, long millis) {
    byte[] key = Topics.keyOf(sample).getBytes(UTF_8);
    byte[] value = Codec.encode(sample);
    bytes += value.length;
    send(new ProducerRecord<>(Topics.SAMPLES, null, millis, key, value));
  }

  /** What the run job would have written at this time, had it been running. */
  void tick(long millis) {
    byte[] key = Message.TICK_KEY.getBytes(UTF_8);
    byte[] value = Codec.encode(new Tick());
    for (var partition : producer.partitionsFor(Topics.SAMPLES)) {
      send(new ProducerRecord<>(Topics.SAMPLES, partition.partition(), millis, key, value));
    }
  }

  /** Of all samples so far, before compression. */
  long bytes() {
    return bytes;
  }

  @Override
  public void close() {
    producer.close();
    if (failure.get() != null) {
      throw new IllegalStateException("A record was not written", failure.get());
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback keeps the failure.
  private void send(ProducerRecord<byte[], byte[]> record) {
    producer.send(record, (written, error) -> failure.compareAndSet(null, error));
  }
}
