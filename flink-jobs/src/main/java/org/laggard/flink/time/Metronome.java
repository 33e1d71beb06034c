package org.laggard.flink.time;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.time.Instant;
import java.util.Properties;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.util.OutputTag;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.laggard.flink.kafka.Message;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.Tick;
import org.laggard.schemas.Topics;
import org.laggard.schemas.codec.Codec;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps time moving where no record does. It writes a tick to every partition of the samples topic,
 * for the broker to stamp, and tells every partition of the runs topic how far the run job has got.
 * It is a sink only to hear the job's watermark. A lost tick costs nothing, so unlike Flink's Kafka
 * sink it never blocks a checkpoint or fails the job over a partition that is offline.
 */
public record Metronome(KafkaSettings kafka) implements Sink<Message> {
  /**
   * A side output that nothing is written to: it carries the operator's watermarks all the same.
   */
  public static final OutputTag<Message> WATERMARKS_ONLY =
      new OutputTag<>("watermarks", TypeInformation.of(Message.class));

  private static final Logger log = LoggerFactory.getLogger(Metronome.class);
  private static final long BEAT_MILLIS = 500;
  private static final long PROGRESS_MILLIS = 1000;

  @Override
  public SinkWriter<Message> createWriter(WriterInitContext context) {
    Properties client = kafka.properties();
    client.put("acks", "1");
    client.put("enable.idempotence", "false");
    client.put("linger.ms", "0");
    client.put("batch.size", "1024");
    client.put("max.block.ms", "2000");
    client.put("request.timeout.ms", "5000");
    client.put("delivery.timeout.ms", "5000");
    return new Writer(
        new KafkaProducer<>(client, new ByteArraySerializer(), new ByteArraySerializer()));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Ticks are sent and forgotten.
  private static final class Writer implements SinkWriter<Message> {
    private final Producer<byte[], byte[]> producer;
    private final ScheduledExecutorService thread =
        Executors.newSingleThreadScheduledExecutor(new ExecutorThreadFactory("metronome"));
    private volatile long watermarkMillis = Long.MIN_VALUE;

    Writer(Producer<byte[], byte[]> producer) {
      this.producer = producer;
      thread.scheduleWithFixedDelay(
          () -> broadcast(Topics.SAMPLES, new Tick()), 0, BEAT_MILLIS, MILLISECONDS);
      thread.scheduleWithFixedDelay(this::tellProgress, 0, PROGRESS_MILLIS, MILLISECONDS);
    }

    @Override
    public void writeWatermark(Watermark watermark) {
      // Draining a job ends its time; that of the fleet job must go on.
      if (!watermark.equals(Watermark.MAX_WATERMARK)) {
        watermarkMillis = watermark.getTimestamp();
      }
    }

    private void tellProgress() {
      if (watermarkMillis != Long.MIN_VALUE) {
        broadcast(Topics.RUNS, new Tick(Instant.ofEpochMilli(watermarkMillis)));
      }
    }

    private void broadcast(String topic, Tick tick) {
      byte[] key = Message.TICK_KEY.getBytes(UTF_8);
      byte[] value = Codec.encode(tick);
      try {
        for (PartitionInfo partition : producer.partitionsFor(topic)) {
          producer.send(new ProducerRecord<>(topic, partition.partition(), key, value));
        }
      } catch (KafkaException e) {
        log.debug("No tick reached {}", topic, e);
      }
    }

    @Override
    public void write(Message message, Context context) {}

    @Override
    public void flush(boolean endOfInput) {}

    @Override
    public void close() {
      thread.shutdownNow();
      producer.close(Duration.ZERO);
    }
  }
}
