package org.laggard.bench.agent;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.Sample;
import org.laggard.schemas.Topics;
import org.laggard.schemas.codec.Codec;

/** Reads a samples topic of one partition from its start. */
final class SampleReader implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  record Arrival(Sample sample, long appendedMillis) {}

  private final KafkaConsumer<byte[], byte[]> consumer;
  private final List<Arrival> arrivals = new ArrayList<>();

  SampleReader(String broker) {
    var bytes = new ByteArrayDeserializer();
    consumer = new KafkaConsumer<>(KafkaSettings.plain(broker).properties(), bytes, bytes);
    List<TopicPartition> partition = List.of(new TopicPartition(Topics.SAMPLES, 0));
    consumer.assign(partition);
    consumer.seekToBeginning(partition);
  }

  List<Arrival> arrivals() {
    return arrivals;
  }

  RunSample awaitRun(Predicate<RunSample> wanted) {
    return (RunSample)
        await(sample -> sample.getBody() instanceof RunSample run && wanted.test(run)).getBody();
  }

  /** The earliest sample that is wanted. */
  Sample await(Predicate<Sample> wanted) {
    long began = System.nanoTime();
    while (System.nanoTime() - began < PATIENCE.toNanos()) {
      Optional<Sample> found = arrivals.stream().map(Arrival::sample).filter(wanted).findFirst();
      if (found.isPresent()) {
        return found.get();
      }
      consumer.poll(Duration.ofMillis(200)).forEach(this::add);
    }
    List<Arrival> latest = arrivals.subList(Math.max(0, arrivals.size() - 2), arrivals.size());
    throw new IllegalStateException("The sample did not come; the latest were " + latest);
  }

  @Override
  public void close() {
    consumer.close();
  }

  private void add(ConsumerRecord<byte[], byte[]> record) {
    try {
      arrivals.add(new Arrival(Codec.decode(record.value(), Sample.class), record.timestamp()));
    } catch (Codec.UndecodableException e) {
      throw new IllegalStateException(e);
    }
  }
}
