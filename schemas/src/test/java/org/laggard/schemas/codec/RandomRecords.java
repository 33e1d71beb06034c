package org.laggard.schemas.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecord;

/** Records of any schema with every field drawn from a seed, extreme numbers included. */
final class RandomRecords {
  private static final List<String> TEXTS =
      List.of("", "n1", "MPI_Send", "a \"b\"\n", "\u00e9\u4e16\ud83d\ude00");

  private final Random random;

  private RandomRecords(long seed) {
    random = new Random(seed);
  }

  static SpecificRecord of(Schema schema, long seed) {
    Codec.trustRecords();
    return (SpecificRecord) new RandomRecords(seed).value(schema);
  }

  private Object value(Schema schema) {
    if (schema.getLogicalType() != null) {
      return Instant.ofEpochMilli(random.nextLong(4_000_000_000_000L));
    }
    return switch (schema.getType()) {
      case RECORD -> record(schema);
      case UNION -> value(anyOf(schema.getTypes()));
      case ENUM -> SpecificData.get().createEnum(anyOf(schema.getEnumSymbols()), schema);
      case ARRAY -> list(schema.getElementType());
      case MAP -> map(schema.getValueType());
      case STRING -> anyOf(TEXTS);
      case INT -> random.nextInt() >> random.nextInt(Integer.SIZE);
      case LONG -> random.nextLong() >> random.nextInt(Long.SIZE);
      case FLOAT -> random.nextFloat();
      case DOUBLE -> random.nextGaussian();
      case BOOLEAN -> random.nextBoolean();
      case NULL -> null;
      case BYTES -> ByteBuffer.wrap(anyOf(TEXTS).getBytes(UTF_8));
      case FIXED -> throw new IllegalArgumentException("no record has had " + schema);
    };
  }

  private SpecificRecord record(Schema schema) {
    var record = (SpecificRecord) SpecificData.get().newRecord(null, schema);
    schema.getFields().forEach(field -> record.put(field.pos(), value(field.schema())));
    return record;
  }

  private List<Object> list(Schema element) {
    var list = new ArrayList<>();
    for (int left = random.nextInt(3); left > 0; left--) {
      list.add(value(element));
    }
    return list;
  }

  private Map<String, Object> map(Schema value) {
    var map = new HashMap<String, Object>();
    list(value).forEach(each -> map.put(anyOf(TEXTS), each));
    return map;
  }

  private <T> T anyOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
