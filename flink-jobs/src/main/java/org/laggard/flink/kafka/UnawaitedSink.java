package org.laggard.flink.kafka;

import java.time.Duration;
import java.util.Properties;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * For heartbeats, each of which is replaced by the next. Their topic has one partition, and while
 * that is offline, Flink's own sink would hold up every job's findings.
 */
record UnawaitedSink(Properties settings) implements Sink<Message> {
  private static final Logger log = LoggerFactory.getLogger(UnawaitedSink.class);

  private static final Duration LAST_WRITES = Duration.ofSeconds(5);

  @Override
  public SinkWriter<Message> createWriter(WriterInitContext context) {
    var bytes = new ByteArraySerializer();
    return new Writer(new KafkaProducer<>(settings, bytes, bytes));
  }

  private record Writer(Producer<byte[], byte[]> producer) implements SinkWriter<Message> {
    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The producer retries by itself.
    public void write(Message message, Context context) {
      try {
        producer.send(Connectors.toRecord(message));
      } catch (KafkaException e) {
        log.debug("A heartbeat was not written", e);
      }
    }

    @Override
    public void flush(boolean endOfInput) {}

    @Override
    public void close() {
      producer.close(LAST_WRITES);
    }
  }
}
