package org.laggard.flink.kafka;

import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.metrics.Counter;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.codec.Codec;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sets records aside for one operator. An exception let through would restart the job for ever. */
public final class Rejects {
  private static final Logger log = LoggerFactory.getLogger(Rejects.class);

  private final Counter count;

  public Rejects(RuntimeContext context) {
    count = context.getMetricGroup().counter("rejectedRecords");
  }

  /** Counts {@code message}, and returns it addressed to the rejects topic. */
  public Message of(Message message, String reason) {
    return of(message, reason, null);
  }

  public Message of(Message message, Exception failure) {
    return failure instanceof Codec.UndecodableException
        ? of(message, String.valueOf(failure.getMessage()))
        : of(message, "the analysis failed: " + failure, failure);
  }

  private Message of(Message message, String reason, @Nullable Exception trace) {
    count.inc();
    // The 1st, 2nd, 4th, 8th...: a flood of bad records must not fill the disk with log lines.
    if (Long.bitCount(count.getCount()) == 1) {
      log.warn(
          "Set aside a record of %s (%d so far): %s"
              .formatted(message.topic(), count.getCount(), reason),
          trace);
    }
    return message.rejected(reason);
  }
}
