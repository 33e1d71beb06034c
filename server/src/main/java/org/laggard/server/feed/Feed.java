package org.laggard.server.feed;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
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
  private final CountDownLatch closing = new CountDownLatch(1);
  private final Thread thread = new Thread(this::run, "laggard-feed");

  public Feed(KafkaConnection broker, Ledger ledger, FeedStatus status) {
    this.broker = broker;
    this.ledger = ledger;
    this.status = status;
  }

  public void start() {
    thread.start();
  }

  private void run() {
    while (isOpen()) {
      try {
        readWhileUnchanged(layout());
      } catch (KafkaException e) {
        fail(broker.explain(e), e);
      } catch (LedgerException e) {
        fail("Cannot write the ledger: " + e.getMessage() + ".", e);
      } catch (RuntimeException | OutOfMemoryError e) {
        fail("Cannot take in records: " + e + ".", e);
      }
    }
  }

  private TopicLayout layout() {
    return TopicLayout.of(broker.existingTopics());
  }

  private void readWhileUnchanged(TopicLayout layout) {
    if (layout.partitions().isEmpty()) {
      status.failed("laggard's topics do not exist yet; start the pipeline, which creates them.");
      pause(POLL);
      return;
    }
    Duration checkEvery = layout.hasAllTopics() ? TOPIC_CHECK : POLL;
    KafkaConsumer<byte[], byte[]> consumer = broker.newConsumer();
    try {
      seekToLedger(consumer, layout);
      do {
        readFor(checkEvery, consumer, layout);
      } while (isOpen() && layout.equals(layout()));
    } finally {
      Thread.interrupted(); // Closing must not be cut short by the interrupt that asked for it.
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  private void seekToLedger(KafkaConsumer<byte[], byte[]> consumer, TopicLayout layout) {
    consumer.assign(layout.partitions());
    ledger.write(
        batch -> {
          for (TopicPartition partition : layout.partitions()) {
            batch
                .nextOffset(layout.topicId(partition), partition.partition())
                .ifPresent(offset -> consumer.seek(partition, offset));
          }
        });
  }

  private void readFor(Duration time, KafkaConsumer<byte[], byte[]> consumer, TopicLayout layout) {
    var intake = new RecordIntake(ledger, status);
    long endNanos = System.nanoTime() + time.toNanos();
    while (isOpen() && System.nanoTime() - endNanos < 0) {
      ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
      if (!records.isEmpty()) {
        intake.commit(records, layout);
      }
      List<Long> lags = new ArrayList<>();
      layout.partitions().forEach(each -> consumer.currentLag(each).ifPresent(lags::add));
      long left = lags.stream().mapToLong(Long::longValue).sum();
      if (!records.isEmpty() || (left == 0 && lags.size() == layout.partitions().size())) {
        status.progressed(left);
      }
    }
  }

  private void fail(String sentence, Throwable cause) {
    if (isOpen()) {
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
      closing.await(time.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      closing.countDown();
    }
  }

  private boolean isOpen() {
    return closing.getCount() > 0;
  }

  @Override
  public void close() {
    closing.countDown();
    thread.interrupt();
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
