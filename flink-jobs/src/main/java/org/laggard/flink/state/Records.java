package org.laggard.flink.state;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecord;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.typeutils.GenericTypeInfo;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.formats.avro.typeutils.AvroSerializer;
import org.laggard.schemas.codec.Codec;

/**
 * Flink's types for Avro records. A savepoint stores their schemas, so later releases can read it.
 */
public final class Records {
  private Records() {}

  public static <T extends SpecificRecord> TypeInformation<T> type(Class<T> record) {
    return new GenericTypeInfo<>(record) {
      @Override
      public TypeSerializer<T> createSerializer(SerializerConfig unused) {
        return new Serializer<>(record);
      }
    };
  }

  private static final class Serializer<T> extends AvroSerializer<T> {
    private static final long serialVersionUID = 1;

    static {
      Codec.trustRecords();
    }

    Serializer(Class<T> record) {
      super(record);
      SpecificData.getForClass(record).setCustomCoders(true);
    }

    /**
     * Flink copies state while another thread writes the original to a checkpoint. Avro's own copy
     * moves the position of each byte buffer as it goes, and would corrupt that checkpoint.
     */
    @Override
    public T copy(T record) {
      try {
        var bytes = new DataOutputSerializer(16 << 10);
        serialize(record, bytes);
        return deserialize(new DataInputDeserializer(bytes.getSharedBuffer(), 0, bytes.length()));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public TypeSerializer<T> duplicate() {
      return new Serializer<>(getType());
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Serializer<?> serializer && serializer.getType().equals(getType());
    }

    @Override
    public int hashCode() {
      return getType().hashCode();
    }

    /** A TaskManager gets its serializers as bytes, which would bypass the constructor. */
    private Object readResolve() {
      return duplicate();
    }
  }
}
