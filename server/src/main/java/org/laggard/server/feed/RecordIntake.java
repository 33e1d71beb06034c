package org.laggard.server.feed;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.laggard.alerts.metrics.Counter;
import org.laggard.schemas.NodeHeard;
import org.laggard.schemas.Topics;
import org.laggard.schemas.codec.Codec;
import org.laggard.server.ledger.Batch;
import org.laggard.server.ledger.Ledger;
import org.laggard.server.ledger.LedgerException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commits records together with their offsets. One that cannot be used is counted, and its place in
 * the topic is logged; it stops nothing.
 */
final class RecordIntake {
  private static final Logger LOG = LoggerFactory.getLogger(RecordIntake.class);

  private final Ledger ledger;
  private final FeedStatus status;
  private final Map<TopicPartition, String> topicIds;

  /** The record that is being added, which is to blame for any failure but the ledger's own. */
  private @Nullable ConsumerRecord<byte[], byte[]> current;

  RecordIntake(Ledger ledger, FeedStatus status, Map<TopicPartition, String> topicIds) {
    this.ledger = ledger;
    this.status = status;
    this.topicIds = topicIds;
  }

  void seekToLedger(KafkaConsumer<?, ?> consumer) {
    ledger.write(
        batch ->
            topicIds.forEach(
                (partition, id) ->
                    batch
                        .nextOffset(id, partition.partition())
                        .ifPresent(offset -> consumer.seek(partition, offset))));
  }

  /** After a record has failed half-way, the transaction is made again without it. */
  void commit(ConsumerRecords<byte[], byte[]> records) {
    Set<ConsumerRecord<?, ?>> unusable = new HashSet<>();
    while (true) {
      List<Instant> heartbeats = new ArrayList<>();
      current = null;
      try {
        ledger.write(
            batch -> {
              for (ConsumerRecord<byte[], byte[]> record : records) {
                current = record;
                if (unusable.contains(record)) {
                  batch.countRejected(Counter.Stage.SERVER);
                } else {
                  add(batch, record, heartbeats);
                }
              }
              current = null;
              advance(batch, records);
            });
        heartbeats.forEach(status::heard);
        return;
      } catch (RuntimeException e) {
        if (e instanceof LedgerException || current == null) {
          throw e;
        }
        LOG.warn("Passed over {}, which cannot be stored", place(current), e);
        unusable.add(current);
      }
    }
  }

  private static void add(
      Batch batch, ConsumerRecord<byte[], byte[]> record, List<Instant> heartbeats) {
    if (record.topic().equals(Topics.REJECTS)) {
      batch.countRejected(Counter.Stage.PIPELINE);
    } else if (record.value() != null) {
      try {
        SpecificRecord decoded = Codec.decode(record.value());
        batch.add(decoded);
        if (decoded instanceof NodeHeard heard) {
          heartbeats.add(heard.getHeardAt());
        }
      } catch (Codec.UndecodableException e) {
        LOG.warn("Passed over {}: {}", place(record), e.getMessage());
        batch.countRejected(Counter.Stage.SERVER);
      }
    }
  }

  private void advance(Batch batch, ConsumerRecords<byte[], byte[]> records) {
    topicIds.forEach(
        (partition, id) -> {
          List<ConsumerRecord<byte[], byte[]>> read = records.records(partition);
          if (!read.isEmpty()) {
            batch.countRead(partition.topic(), read.size());
            batch.setNextOffset(id, partition.partition(), read.get(read.size() - 1).offset() + 1);
          }
        });
  }

  private static String place(ConsumerRecord<?, ?> record) {
    return "offset " + record.offset() + " of " + record.topic() + "-" + record.partition();
  }
}
