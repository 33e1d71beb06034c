package org.laggard.server.feed;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.laggard.server.ledger.Ledger;
import org.laggard.server.ledger.LedgerException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the pipeline's topics into the ledger, on a thread of its own. After any failure it starts
 * again from the offsets in the ledger, so nothing is lost or taken twice.
 */
public final class Feed implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Feed.class);
  private static final Duration POLL = Duration.ofMillis(250);
  private static final Duration RETRY = Duration.ofSeconds(2);
  private static final Duration TOPIC_CHECK = Duration.ofSeconds(10);

  private final KafkaConnection broker;
  private final Ledger ledger;
  private final FeedStatus status;
  private final Thread thread = new Thread(this::run, "laggard-feed");
  private volatile boolean open = true;

  public Feed(KafkaConnection broker, Ledger ledger, FeedStatus status) {
    this.broker = broker;
    this.ledger = ledger;
    this.status = status;
  }

  public void start() {
    thread.start();
  }

  private void run() {
    while (open) {
      try {
        readWhileUnchanged(broker.topicIds());
      } catch (KafkaException e) {
        fail(broker.explain(e), e);
      } catch (LedgerException e) {
        fail("Cannot write the ledger: " + e.getMessage() + ".", e);
      } catch (RuntimeException | OutOfMemoryError e) {
        fail("Cannot take in records: " + e + ".", e);
      }
    }
  }

  /** Returns when topics or partitions have come or gone. */
  private void readWhileUnchanged(Map<TopicPartition, String> topicIds) {
    long topics = topicIds.values().stream().distinct().count();
    if (topics == 0) {
      status.failed(
          "laggard's Kafka topics do not exist yet; start the pipeline, which creates them.");
      pause(POLL);
      return;
    }
    Duration checkEvery = topics == KafkaConnection.TOPICS.size() ? TOPIC_CHECK : POLL;
    var intake = new RecordIntake(ledger, status, topicIds);
    KafkaConsumer<byte[], byte[]> consumer = broker.newConsumer();
    try {
      consumer.assign(topicIds.keySet());
      intake.seekToLedger(consumer);
      do {
        readFor(checkEvery, consumer, intake);
      } while (open && topicIds.equals(broker.topicIds()));
    } finally {
      Thread.interrupted(); // Closing must not be cut short by the interrupt that asked for it.
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  private void readFor(Duration time, KafkaConsumer<byte[], byte[]> consumer, RecordIntake intake) {
    long endNanos = System.nanoTime() + time.toNanos();
    while (open && System.nanoTime() - endNanos < 0) {
      ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
      if (!records.isEmpty()) {
        intake.commit(records);
      }
      List<OptionalLong> lags = consumer.assignment().stream().map(consumer::currentLag).toList();
      long left = lags.stream().flatMapToLong(OptionalLong::stream).sum();
      if (!records.isEmpty() || (left == 0 && lags.stream().allMatch(OptionalLong::isPresent))) {
        status.progressed(left);
      }
    }
  }

  private void fail(String sentence, Throwable cause) {
    if (open) {
      if (!status.isFailing()) {
        LOG.warn("{} Trying again.", sentence);
        LOG.debug("The cause", cause);
      }
      status.failed(sentence);
      pause(RETRY);
    }
  }

  private void pause(Duration time) {
    try {
      Thread.sleep(time.toMillis());
    } catch (InterruptedException closing) {
      open = false;
    }
  }

  @Override
  public void close() {
    open = false;
    thread.interrupt();
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
