package org.laggard.schemas.codec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * Records as the JSON that people expect: plain nulls, enums in lower case and ISO times. Avro's
 * own JSON encoding wraps every nullable value in its type's name.
 */
public final class RecordJson {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  static {
    Codec.trustRecords();
  }

  private RecordJson() {}

  /** An enum as it is spelled in JSON, labels and messages: {@code slow_launch}. */
  public static String name(Enum<?> symbol) {
    return symbol.name().toLowerCase(Locale.ROOT);
  }

  public static ObjectNode toJson(IndexedRecord record) {
    ObjectNode object = NODES.objectNode();
    for (Schema.Field field : record.getSchema().getFields()) {
      object.set(field.name(), toNode(record.get(field.pos())));
    }
    return object;
  }

  public static ArrayNode toJson(Collection<?> values) {
    ArrayNode array = NODES.arrayNode();
    values.forEach(value -> array.add(toNode(value)));
    return array;
  }

  /** Fields that the record lacks are ignored, and those that the JSON lacks take their default. */
  public static <T extends SpecificRecord> T fromJson(JsonNode json, Class<T> type) {
    return type.cast(toRecord(json, SpecificData.get().getSchema(type)));
  }

  private static JsonNode toNode(@Nullable Object value) {
    if (value == null) {
      return NODES.nullNode();
    } else if (value instanceof IndexedRecord record) {
      return toJson(record);
    } else if (value instanceof Collection<?> values) {
      return toJson(values);
    } else if (value instanceof Map<?, ?> map) {
      ObjectNode object = NODES.objectNode();
      map.forEach((key, entry) -> object.set(key.toString(), toNode(entry)));
      return object;
    }
    return toScalar(value);
  }

  private static JsonNode toScalar(Object value) {
    if (value instanceof Double number) {
      return Double.isFinite(number) ? NODES.numberNode(number) : NODES.nullNode();
    } else if (value instanceof Float number) {
      return Float.isFinite(number) ? NODES.numberNode(number) : NODES.nullNode();
    } else if (value instanceof Number number) {
      return NODES.numberNode(number.longValue());
    } else if (value instanceof Boolean flag) {
      return NODES.booleanNode(flag);
    } else if (value instanceof Enum<?> symbol) {
      return NODES.textNode(name(symbol));
    } else if (value instanceof Instant instant) {
      return NODES.textNode(instant.truncatedTo(ChronoUnit.SECONDS).toString());
    } else if (value instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.duplicate().get(bytes);
      return NODES.textNode(Base64.getEncoder().encodeToString(bytes));
    }
    return NODES.textNode(value.toString());
  }

  private static IndexedRecord toRecord(JsonNode json, Schema schema) {
    SpecificData model = SpecificData.get();
    var record = (IndexedRecord) model.newRecord(null, schema);
    for (Schema.Field field : schema.getFields()) {
      JsonNode node = json.get(field.name());
      if (node == null && !field.hasDefaultValue()) {
        throw new IllegalArgumentException(schema.getName() + " lacks the field " + field.name());
      }
      record.put(
          field.pos(),
          node == null
              ? model.deepCopy(field.schema(), model.getDefaultValue(field))
              : toValue(node, field.schema()));
    }
    return record;
  }

  private static @Nullable Object toValue(JsonNode node, Schema schema) {
    return switch (schema.getType()) {
      case NULL -> null;
      case UNION -> node.isNull() ? null : toValue(node, withoutNull(schema));
      case RECORD -> toRecord(node, schema);
      case ARRAY -> {
        List<@Nullable Object> values = new ArrayList<>();
        node.forEach(element -> values.add(toValue(element, schema.getElementType())));
        yield values;
      }
      case MAP -> {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        node.forEachEntry((key, entry) -> values.put(key, toValue(entry, schema.getValueType())));
        yield values;
      }
      case ENUM -> {
        String symbol = node.asText().toUpperCase(Locale.ROOT);
        yield SpecificData.get()
            .createEnum(schema.hasEnumSymbol(symbol) ? symbol : schema.getEnumDefault(), schema);
      }
      case STRING -> node.asText();
      case BYTES, FIXED -> ByteBuffer.wrap(Base64.getDecoder().decode(node.asText()));
      case INT -> node.asInt();
      case LONG -> schema.getLogicalType() == null ? node.asLong() : Instant.parse(node.asText());
      case FLOAT -> node.floatValue();
      case DOUBLE -> node.asDouble(Double.NaN);
      case BOOLEAN -> node.asBoolean();
    };
  }

  private static Schema withoutNull(Schema union) {
    return union.getTypes().stream().filter(type -> !type.isNullable()).findFirst().orElseThrow();
  }
}
