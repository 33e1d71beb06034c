package org.laggard.analysis.detect;

import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.FindingKind;

/** One detector's own record for a run, or for a run on one node. It is stored as Avro bytes. */
public final class Memory {
  private final Map<String, ByteBuffer> byDetector;
  private final String key;
  private @Nullable SpecificRecord record;

  Memory(Map<String, ByteBuffer> byDetector, FindingKind kind) {
    this.byDetector = byDetector;
    this.key = kind.name();
  }

  /** The record as it was left, or with its defaults. Changes to it are kept. */
  public <T extends SpecificRecord> T as(Class<T> type) {
    if (record == null) {
      record = Stored.decode(byDetector.get(key), type);
    }
    return type.cast(record);
  }

  void save() {
    if (record != null) {
      byDetector.put(key, Stored.encode(record));
    }
  }
}
