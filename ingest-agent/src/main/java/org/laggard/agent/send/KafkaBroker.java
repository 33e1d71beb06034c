package org.laggard.agent.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.Sample;
import org.laggard.schemas.Topics;
import org.laggard.schemas.UserError;
import org.laggard.schemas.codec.Codec;

/** Sends to the samples topic, and gives up within seconds, as the spool is the place to wait. */
public final class KafkaBroker implements Broker, AutoCloseable {
  /** The user's properties override these. */
  private static final Map<String, String> DEFAULTS =
      Map.ofEntries(
          Map.entry("client.id", "laggard-agent"),
          Map.entry("linger.ms", "5"),
          Map.entry("max.block.ms", "3000"),
          Map.entry("request.timeout.ms", "4000"),
          Map.entry("delivery.timeout.ms", "5000"),
          Map.entry("buffer.memory", Integer.toString(4 << 20)),
          // Repeats are harmless, and one request at a time keeps the order without a producer id.
          Map.entry("enable.idempotence", "false"),
          Map.entry("max.in.flight.requests.per.connection", "1"),
          Map.entry("metric.reporters", ""),
          Map.entry("enable.metrics.push", "false"));

  private static final int PATIENT_ATTEMPTS = 3;

  private final KafkaSettings settings;
  private volatile @Nullable Producer<byte[], byte[]> producer;

  /** Refuses settings that cannot work. The broker itself may be away, and its name unknown. */
  public KafkaBroker(KafkaSettings settings) {
    this.settings = settings;
    try {
      producer = newProducer();
    } catch (KafkaException e) {
      if (!isUnresolvable(e)) {
        throw UserError.usage("The Kafka settings cannot be used: " + UserError.causeOf(e) + ".");
      }
    }
  }

  /** A command says once why Kafka cannot be used; its client would say so at every attempt. */
  public static void silenceClient() {
    System.getProperties().putIfAbsent("org.slf4j.simpleLogger.log.org.apache.kafka", "off");
  }

  /** Returns once the broker has described the samples topic. A first handshake may be slow. */
  public void connectPatiently() throws UnavailableException {
    for (int attempt = 1; attempt < PATIENT_ATTEMPTS; attempt++) {
      try {
        connect();
        return;
      } catch (UnavailableException e) {
        // The last attempt gives the cause.
      }
    }
    connect();
  }

  private Producer<byte[], byte[]> connect() throws UnavailableException {
    try {
      if (producer == null) {
        producer = newProducer();
      }
      producer.partitionsFor(Topics.SAMPLES);
      return producer;
    } catch (KafkaException e) {
      if (!(e instanceof TimeoutException)) {
        close(); // Only a new client reads a renewed certificate.
      }
      throw unavailable(e);
    }
  }

  @Override
  public Receipt send(Iterator<Sample> samples) throws UnavailableException {
    Producer<byte[], byte[]> connected = connect();
    try {
      long sentMillis = System.currentTimeMillis();
      List<Future<RecordMetadata>> answers = new ArrayList<>();
      while (samples.hasNext()) {
        Future<RecordMetadata> answer = connected.send(record(samples.next(), sentMillis));
        if (answer.isDone()) {
          stampOf(answer); // Once the broker is gone, each further send would wait in vain.
        }
        answers.add(answer);
      }
      return await(answers, sentMillis);
    } catch (KafkaException | ExecutionException e) {
      // Whatever the producer still holds would arrive later than its age says.
      close();
      throw unavailable(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UnavailableException("the agent is stopping");
    }
  }

  @Override
  public void close() {
    if (producer != null) {
      producer.close(Duration.ZERO);
      producer = null;
    }
  }

  private static ProducerRecord<byte[], byte[]> record(Sample sample, long sentMillis) {
    byte[] key = Topics.keyOf(sample).getBytes(UTF_8);
    return new ProducerRecord<>(Topics.SAMPLES, null, sentMillis, key, Codec.encode(sample));
  }

  private static Receipt await(List<Future<RecordMetadata>> answers, long sentMillis)
      throws ExecutionException, InterruptedException {
    int refused = 0;
    Long clockAheadMillis = null;
    for (Future<RecordMetadata> answer : answers) {
      Long stamp = stampOf(answer);
      if (stamp == null) {
        refused++;
      } else {
        // The broker stamped the record between our two readings, if the clocks agree.
        long answeredMillis = System.currentTimeMillis();
        clockAheadMillis = Math.max(sentMillis, Math.min(stamp, answeredMillis)) - stamp;
      }
    }
    return new Receipt(refused, clockAheadMillis);
  }

  /** The broker's time for a record, or null if it is too large ever to be sent. */
  private static @Nullable Long stampOf(Future<RecordMetadata> answer)
      throws ExecutionException, InterruptedException {
    try {
      return answer.get().timestamp();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RecordTooLargeException) {
        return null;
      }
      throw e;
    }
  }

  private Producer<byte[], byte[]> newProducer() {
    Properties properties = settings.properties();
    DEFAULTS.forEach(properties::putIfAbsent);
    // The node package holds no other compressor.
    properties.setProperty("compression.type", "lz4");
    return new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer());
  }

  private static UnavailableException unavailable(Exception failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof AuthenticationException) {
        return new UnavailableException("authentication failed (" + UserError.causeOf(cause) + ")");
      } else if (cause instanceof AuthorizationException) {
        return new UnavailableException("this Kafka user may not write to " + Topics.SAMPLES);
      } else if (cause instanceof UnknownTopicOrPartitionException) {
        return new UnavailableException("it has no topic " + Topics.SAMPLES + " yet");
      } else if (cause instanceof TimeoutException && cause.getCause() == null) {
        return new UnavailableException("it does not answer");
      }
    }
    return new UnavailableException(
        isUnresolvable(failure) ? "its name does not resolve" : UserError.causeOf(failure));
  }

  private static boolean isUnresolvable(Exception failure) {
    return UserError.causeOf(failure).contains("No resolvable bootstrap");
  }

  @Override
  public String toString() {
    return "Kafka at " + settings.bootstrap();
  }
}
