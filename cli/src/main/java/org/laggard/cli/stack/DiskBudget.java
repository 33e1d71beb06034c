package org.laggard.cli.stack;

import java.util.Map;
import org.laggard.schemas.UserError;

/**
 * How {@code laggard up} shares its disk out. A tenth is left for checkpoints, the spool and
 * Kafka's own logs.
 */
record DiskBudget(long topicBytes, long ledgerBytes) {
  static final int SITE_GIB = 50;

  /** The data may be in someone's home directory. Only time limits the history. */
  static final DiskBudget TRIAL = new DiskBudget(1L << 30, Long.MAX_VALUE);

  private static final int LEAST_GIB = 5;
  private static final int SEGMENTS_PER_TOPIC = 16;

  /** A tenth for each of the four topics that grow, and half for the ledger. */
  static DiskBudget ofGib(int gib) {
    if (gib < LEAST_GIB) {
      throw UserError.usage("--disk-gib takes %d or more, and not %d.".formatted(LEAST_GIB, gib));
    }
    long bytes = (long) gib << 30;
    return new DiskBudget(bytes / 10, bytes / 2);
  }

  /**
   * Kafka deletes whole segments, some time after they are due, so its limit is two of them lower.
   */
  Map<String, String> brokerSettings() {
    long segmentBytes = Math.min(1 << 30, topicBytes / SEGMENTS_PER_TOPIC);
    return Map.of(
        "log.segment.bytes",
        Long.toString(segmentBytes),
        "log.retention.bytes",
        Long.toString(topicBytes - 2 * segmentBytes),
        "log.retention.check.interval.ms",
        "10000",
        "log.segment.delete.delay.ms",
        "5000");
  }
}
