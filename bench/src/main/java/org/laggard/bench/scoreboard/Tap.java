package org.laggard.bench.scoreboard;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.laggard.schemas.FleetSnapshot;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.Sample;
import org.laggard.schemas.Topics;
import org.laggard.schemas.codec.Codec;

/** Follows the broker, for the agents' samples and for the findings about bad nodes. */
final class Tap implements AutoCloseable {
  final List<Sample> samples = new ArrayList<>();
  final Map<String, Accusation> accusations = new LinkedHashMap<>();

  private final Map<String, String> jobsByRunId = new HashMap<>();
  private final Map<TopicPartition, Long> offsets = new HashMap<>();
  private final KafkaConsumer<byte[], byte[]> consumer;

  Tap(KafkaSettings kafka) {
    var bytes = new ByteArrayDeserializer();
    consumer = new KafkaConsumer<>(kafka.properties(), bytes, bytes);
  }

  /** Reads what has been published since the last call. */
  void catchUp() {
    // In this order, a run has a name before a finding can rest on it.
    for (String topic : List.of(Topics.SAMPLES, Topics.RUNS, Topics.NODES)) {
      List<TopicPartition> partitions =
          consumer.partitionsFor(topic).stream()
              .map(one -> new TopicPartition(topic, one.partition()))
              .toList();
      consumer.assign(partitions);
      partitions.forEach(one -> consumer.seek(one, offsets.getOrDefault(one, 0L)));
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      while (ends.entrySet().stream()
          .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
        for (var record : consumer.poll(Duration.ofSeconds(1))) {
          if (record.value() != null) {
            note(record.value(), record.timestamp());
          }
        }
      }
      partitions.forEach(one -> offsets.put(one, consumer.position(one)));
    }
  }

  private void note(byte[] value, long appendMillis) {
    SpecificRecord record;
    try {
      record = Codec.decode(value);
    } catch (Codec.UndecodableException e) {
      throw new IllegalStateException(e);
    }
    if (record instanceof Sample sample && sample.getBody() instanceof RunSample) {
      samples.add(sample);
    } else if (record instanceof RunSnapshot run) {
      jobsByRunId.put(run.getReport().getRunId(), run.getReport().getJob());
    } else if (record instanceof FleetSnapshot fleet) {
      Accusation.note(accusations, fleet, jobsByRunId, appendMillis);
    }
  }

  @Override
  public void close() {
    consumer.close();
  }
}
