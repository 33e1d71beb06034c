package org.laggard.flink.kafka;

import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.codec.Codec;

/**
 * A Kafka record, still or already as bytes: those cross the network more cheaply than objects.
 *
 * @param value empty for a tombstone
 * @param problem why the record is set aside; it then goes to the rejects topic, not to {@code
 *     topic}
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
public record Message(String topic, String key, byte[] value, @Nullable String problem) {
  /** Key of every {@code Tick}: that of a sample with no run and no host. */
  public static final String TICK_KEY = "/";

  /** A record too large for any reader is set aside, as the broker's refusal would stop the job. */
  public static Message of(String topic, String key, SpecificRecord record) {
    var message = new Message(topic, key, Codec.encode(record), null);
    return message.value.length > Codec.MAX_RECORD_BYTES
        ? message.rejected("the record is larger than " + Codec.MAX_RECORD_BYTES + " bytes")
        : message;
  }

  public static Message tombstone(String topic, String key) {
    return new Message(topic, key, new byte[0], null);
  }

  public Message rejected(String reason) {
    return new Message(topic, key, value, reason);
  }

  public boolean isTombstone() {
    return value.length == 0;
  }

  public boolean isTick() {
    return key.equals(TICK_KEY);
  }
}
