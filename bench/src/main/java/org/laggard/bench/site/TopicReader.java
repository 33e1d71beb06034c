package org.laggard.bench.site;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.laggard.schemas.FleetSnapshot;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.Topics;
import org.laggard.schemas.codec.Codec;

/** Looks at what has been published. */
public final class TopicReader {
  private TopicReader() {}

  /** Whether the time of both jobs has reached {@code millis}. */
  public static boolean haveJobsPassed(String kafka, long millis) {
    return readAll(kafka, Topics.NODES, FleetSnapshot.class).stream()
        .anyMatch(snapshot -> snapshot.getAsOf().toEpochMilli() >= millis);
  }

  /** The records of one type that are in the topic now. */
  public static <T extends SpecificRecord> List<T> readAll(
      String kafka, String topic, Class<T> type) {
    return readAll(KafkaSettings.plain(kafka), topic, type);
  }

  public static <T extends SpecificRecord> List<T> readAll(
      KafkaSettings kafka, String topic, Class<T> type) {
    var bytes = new ByteArrayDeserializer();
    try (var consumer = new KafkaConsumer<>(kafka.properties(), bytes, bytes)) {
      List<TopicPartition> partitions =
          consumer.partitionsFor(topic).stream()
              .map(partition -> new TopicPartition(topic, partition.partition()))
              .toList();
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      List<T> records = new ArrayList<>();
      while (ends.entrySet().stream()
          .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
        for (var record : consumer.poll(Duration.ofSeconds(1))) {
          SpecificRecord decoded = Codec.decode(record.value());
          if (type.isInstance(decoded)) {
            records.add(type.cast(decoded));
          }
        }
      }
      return records;
    } catch (Codec.UndecodableException e) {
      throw new IllegalStateException(e);
    }
  }
}
