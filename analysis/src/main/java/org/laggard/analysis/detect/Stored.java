package org.laggard.analysis.detect;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.Schema;
import org.apache.avro.message.BinaryMessageDecoder;
import org.apache.avro.message.MissingSchemaException;
import org.apache.avro.message.SchemaStore;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.Resources;
import org.laggard.schemas.codec.Codec;
import org.laggard.schemas.codec.RecordJson;
import org.laggard.schemas.state.RunWatchMemory;

/**
 * Detectors' records as bytes, so that no checkpoint names a detector's class. A record is read by
 * its fields' names from any shape that was released, and from any other shape starts afresh.
 */
final class Stored {
  /** On each line a release, a tab, and the schema that one of its records had. */
  static final String RELEASED_SCHEMAS = "analysis/detect/released-schemas.tsv";

  private static final Map<Class<?>, BinaryMessageDecoder<SpecificRecord>> DECODERS =
      new ConcurrentHashMap<>();

  static {
    Codec.trustRecords();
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
    return new BinaryMessageDecoder<>(
        model, model.getSchema(type), print -> Released.SCHEMAS.findByFingerprint(print));
  }

  /** Parsed on first use, which is only after an upgrade. */
  private static final class Released {
    static final SchemaStore.Cache SCHEMAS = new SchemaStore.Cache();

    static {
      SCHEMAS.addSchema(RunWatchMemory.getClassSchema());
      Resources.text(RELEASED_SCHEMAS)
          .lines()
          .forEach(line -> SCHEMAS.addSchema(new Schema.Parser().parse(line.split("\t", 2)[1])));
    }

    private Released() {}
  }
}
