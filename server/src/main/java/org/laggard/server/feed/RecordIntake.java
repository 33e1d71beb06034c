package org.laggard.server.feed;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.laggard.alerts.metrics.Counter;
import org.laggard.schemas.Codec;
import org.laggard.schemas.NodeHeard;
import org.laggard.schemas.Topics;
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

  RecordIntake(Ledger ledger, FeedStatus status) {
    this.ledger = ledger;
    this.status = status;
  }

  void commit(ConsumerRecords<byte[], byte[]> records, TopicLayout layout) {
    List<ConsumerRecord<byte[], byte[]>> unusable = new ArrayList<>();
    List<NodeHeard> heartbeats = new ArrayList<>();
    while (true) {
      try {
        ledger.write(
            batch -> {
              for (ConsumerRecord<byte[], byte[]> record : records) {
                if (unusable.contains(record)) {
                  batch.countRejected(Counter.Stage.SERVER);
                } else {
                  add(batch, record, heartbeats::add);
                }
              }
              advance(batch, records, layout);
            });
        heartbeats.forEach(heard -> status.heard(heard.getHeardAt()));
        return;
      } catch (HalfWritten failure) {
        unusable.add(failure.record);
      }
    }
  }

  private static void add(
      Batch batch, ConsumerRecord<byte[], byte[]> record, Consumer<NodeHeard> heartbeats) {
    if (record.topic().equals(Topics.REJECTS)) {
      batch.countRejected(Counter.Stage.PIPELINE);
    } else if (record.value() != null) {
      try {
        SpecificRecord decoded = Codec.decode(record.value());
        batch.add(decoded, record.value());
        if (decoded instanceof NodeHeard heard) {
          heartbeats.accept(heard);
        }
      } catch (Codec.UndecodableException e) {
        LOG.warn("Passed over {}: {}", place(record), e.getMessage());
        batch.countRejected(Counter.Stage.SERVER);
      } catch (LedgerException e) {
        throw e;
      } catch (RuntimeException e) {
        LOG.warn("Passed over {}, which cannot be stored", place(record), e);
        throw new HalfWritten(record);
      }
    }
  }

  private static void advance(
      Batch batch, ConsumerRecords<byte[], byte[]> records, TopicLayout layout) {
    for (TopicPartition partition : records.partitions()) {
      List<ConsumerRecord<byte[], byte[]>> read = records.records(partition);
      batch.countRead(partition.topic(), read.size());
      batch.setNextOffset(
          layout.topicId(partition), partition.partition(), read.get(read.size() - 1).offset() + 1);
    }
  }

  private static String place(ConsumerRecord<?, ?> record) {
    return "offset " + record.offset() + " of " + record.topic() + "-" + record.partition();
  }

  /** Rolls the transaction back, so that it can be made again without this record. */
  private static final class HalfWritten extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient ConsumerRecord<byte[], byte[]> record;

    HalfWritten(ConsumerRecord<byte[], byte[]> record) {
      this.record = record;
    }
  }
}
