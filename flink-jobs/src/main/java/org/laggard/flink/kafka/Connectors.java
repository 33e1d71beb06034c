package org.laggard.flink.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.KafkaSourceBuilder;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.Topics;
import org.laggard.schemas.codec.Codec;

/** Flink's Kafka sources and sinks, tuned, and passing {@link Message}s unread. */
public final class Connectors {
  private static final int MAX_TEXT_CHARS = 1024;

  private Connectors() {}

  /** Without a checkpoint, starts where {@code group} left off, else at the oldest record. */
  @SuppressWarnings("deprecation") // The connector takes no other type.
  public static KafkaSource<Message> resuming(KafkaSettings kafka, String topic, String group) {
    return source(kafka, topic)
        .setGroupId(group)
        .setStartingOffsets(OffsetsInitializer.committedOffsets(OffsetResetStrategy.EARLIEST))
        .build();
  }

  /** Without a checkpoint, reads the whole topic. */
  public static KafkaSource<Message> whole(KafkaSettings kafka, String topic) {
    return source(kafka, topic).setStartingOffsets(OffsetsInitializer.earliest()).build();
  }

  /**
   * Writes at least once. Every record carries a version or is cumulative, so a repeat is harmless,
   * and transactions would delay each finding until the next checkpoint.
   */
  public static void write(DataStream<Message> messages, KafkaSettings kafka, String name) {
    Properties producer = producer(kafka);
    producer.put("partitioner.class", WritablePartitioner.class.getName());
    // What was on its way to a partition that went offline fails the job, which then writes
    // elsewhere.
    producer.putIfAbsent("request.timeout.ms", "15000");
    producer.putIfAbsent("delivery.timeout.ms", "30000");
    KafkaSink<Message> sink =
        KafkaSink.<Message>builder()
            .setKafkaProducerConfig(producer)
            .setRecordSerializer((message, context, timestamp) -> toRecord(message))
            .setDeliveryGuarantee(DeliveryGuarantee.AT_LEAST_ONCE)
            .build();
    messages.sinkTo(sink).uid(name).name(name).setParallelism(messages.getParallelism());
  }

  /** Writes the heartbeats among the messages without waiting for them, and returns the rest. */
  public static DataStream<Message> writeHeartbeats(
      DataStream<Message> messages, KafkaSettings kafka) {
    Properties producer = producer(kafka);
    // They expire before they can fill the buffer, which would block.
    producer.put("request.timeout.ms", "15000");
    producer.put("delivery.timeout.ms", "30000");
    producer.put("buffer.memory", Integer.toString(128 << 20));
    messages
        .filter(Connectors::isHeartbeat)
        .uid("heartbeats")
        .name("heartbeats")
        .sinkTo(new UnawaitedSink(producer))
        .uid("heartbeat-records")
        .name("heartbeat-records");
    return messages
        .filter(message -> !isHeartbeat(message))
        .uid("not-heartbeats")
        .name("not-heartbeats");
  }

  private static boolean isHeartbeat(Message message) {
    return message.problem() == null && message.topic().equals(Topics.NODES);
  }

  private static Properties producer(KafkaSettings kafka) {
    Properties producer = kafka.properties();
    producer.putIfAbsent("compression.type", "lz4");
    producer.putIfAbsent("linger.ms", "100");
    producer.putIfAbsent("batch.size", Integer.toString(256 << 10));
    producer.putIfAbsent("max.request.size", Integer.toString(TopicSetup.MAX_MESSAGE_BYTES));
    producer.put("register.producer.metrics", "false");
    return producer;
  }

  private static KafkaSourceBuilder<Message> source(KafkaSettings kafka, String topic) {
    Properties consumer = kafka.properties();
    consumer.putIfAbsent("receive.buffer.bytes", "-1");
    // Answering each batch as it arrives would cost the broker more than the records do.
    consumer.putIfAbsent("fetch.min.bytes", Integer.toString(1 << 20));
    consumer.putIfAbsent("fetch.max.wait.ms", "100");
    consumer.putIfAbsent("fetch.max.bytes", Integer.toString(16 << 20));
    consumer.put("register.consumer.metrics", "false");
    consumer.put("partition.discovery.interval.ms", "60000");
    return KafkaSource.<Message>builder()
        .setProperties(consumer)
        .setTopics(topic)
        .setDeserializer(new FromRecord());
  }

  private static String bounded(String text) {
    return text.length() > MAX_TEXT_CHARS ? text.substring(0, MAX_TEXT_CHARS) : text;
  }

  private static final class FromRecord implements KafkaRecordDeserializationSchema<Message> {
    private static final long serialVersionUID = 1;

    @Override
    public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<Message> out) {
      String key = record.key() == null ? "" : bounded(new String(record.key(), UTF_8));
      byte[] value = record.value() == null ? new byte[0] : record.value();
      out.collect(new Message(record.topic(), key, value, null));
    }

    @Override
    public TypeInformation<Message> getProducedType() {
      return TypeInformation.of(Message.class);
    }
  }

  static ProducerRecord<byte[], byte[]> toRecord(Message message) {
    byte[] key = bounded(message.key()).getBytes(UTF_8);
    byte[] value = message.value();
    if (message.problem() == null) {
      return new ProducerRecord<>(message.topic(), key, message.isTombstone() ? null : value);
    }
    List<Header> headers =
        List.of(header("source", message.topic()), header("reason", message.problem()));
    byte[] kept = Arrays.copyOf(value, Math.min(value.length, Codec.MAX_RECORD_BYTES));
    return new ProducerRecord<>(Topics.REJECTS, null, key, kept, headers);
  }

  private static Header header(String name, String text) {
    return new RecordHeader(name, bounded(text).getBytes(UTF_8));
  }
}
