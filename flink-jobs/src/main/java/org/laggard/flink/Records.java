package org.laggard.flink;

import org.apache.avro.specific.SpecificRecordBase;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.formats.avro.typeutils.AvroTypeInfo;
import org.laggard.schemas.Codec;

/**
 * Flink's types for Avro records. A savepoint stores their schemas, so later releases can read it.
 */
public final class Records {
  private Records() {}

  public static <T extends SpecificRecordBase> TypeInformation<T> type(Class<T> record) {
    Codec.trustRecords();
    return new AvroTypeInfo<>(record);
  }
}
