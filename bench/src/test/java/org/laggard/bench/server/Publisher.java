package org.laggard.bench.server;

import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.laggard.schemas.KafkaSettings;

/** Puts one record on a topic's first partition. */
final class Publisher {
  private Publisher() {}

  static void send(KafkaSettings kafka, String topic, byte[] value)
      throws ExecutionException, InterruptedException {
    var bytes = new ByteArraySerializer();
    try (var producer = new KafkaProducer<>(kafka.properties(), bytes, bytes)) {
      producer.send(new ProducerRecord<>(topic, 0, new byte[] {'k'}, value)).get();
    }
  }
}
