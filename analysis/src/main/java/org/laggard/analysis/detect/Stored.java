package org.laggard.analysis.detect;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.message.BinaryMessageDecoder;
import org.apache.avro.message.MissingSchemaException;
import org.apache.avro.message.SchemaStore;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.codec.Codec;
import org.laggard.schemas.codec.RecordJson;
import org.laggard.schemas.state.RunWatchMemory;

/**
 * Detectors' records as bytes, so that no checkpoint names a detector's class. A record is read by
 * its fields' names from any shape that was released, and from any other shape starts afresh.
 */
final class Stored {
  private static final SchemaStore.Cache RELEASED = new SchemaStore.Cache();
  private static final Map<Class<?>, BinaryMessageDecoder<SpecificRecord>> DECODERS =
      new ConcurrentHashMap<>();

  static {
    Codec.trustRecords();
    RELEASED.addSchema(RunWatchMemory.getClassSchema());
  }

  private Stored() {}

  static ByteBuffer encode(SpecificRecord record) {
    return ByteBuffer.wrap(Codec.encode(record));
  }

  static <T extends SpecificRecord> T decode(@Nullable ByteBuffer bytes, Class<T> type) {
    try {
      return bytes == null
          ? defaults(type)
          : type.cast(DECODERS.computeIfAbsent(type, Stored::decoder).decode(bytes.duplicate()));
    } catch (MissingSchemaException e) {
      return defaults(type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static <T extends SpecificRecord> T defaults(Class<T> type) {
    return RecordJson.fromJson(JsonNodeFactory.instance.objectNode(), type);
  }

  private static BinaryMessageDecoder<SpecificRecord> decoder(Class<?> type) {
    SpecificData model = SpecificData.getForClass(type);
    return new BinaryMessageDecoder<>(model, model.getSchema(type), RELEASED);
  }
}
