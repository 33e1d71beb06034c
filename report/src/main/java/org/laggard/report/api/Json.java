package org.laggard.report.api;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.util.NameTransformer;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.specific.SpecificRecord;
import org.laggard.schemas.CoreHours;
import org.laggard.schemas.Efficiency;
import org.laggard.schemas.Finding;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.NodeFacts;
import org.laggard.schemas.codec.RecordJson;

/** The results of {@link Queries} as the routes spell them, and back. */
public final class Json {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .addModules(new JavaTimeModule(), records())
          .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
          .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
          .build();

  private Json() {}

  public static byte[] compact(Object result) {
    try {
      return MAPPER.writeValueAsBytes(result);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String pretty(Object result) {
    Separators separators =
        Separators.createDefaultInstance()
            .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
            .withArrayEmptySeparator("")
            .withObjectEmptySeparator("");
    var printer =
        new DefaultPrettyPrinter(separators).withArrayIndenter(new DefaultIndenter("  ", "\n"));
    try {
      return MAPPER.writer(printer).writeValueAsString(result);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A filter or a query as the parameters of a URL, which {@link Parameters} reads back. */
  public static Map<String, String> parameters(Record query) {
    Map<String, String> all = MAPPER.convertValue(query, new TypeReference<>() {});
    all.values().removeIf(Objects::isNull);
    return all;
  }

  public static <T> T read(byte[] json, Class<T> type) throws IOException {
    return MAPPER.readValue(json, type);
  }

  private static SimpleModule records() {
    return new SimpleModule("laggard")
        .addSerializer(SpecificRecord.class, new RecordWriter(false))
        .addSerializer(Instant.class, new WholeSeconds())
        .addDeserializer(JobReport.class, new RecordReader<>(JobReport.class))
        .addDeserializer(Finding.class, new RecordReader<>(Finding.class))
        .addDeserializer(Efficiency.class, new RecordReader<>(Efficiency.class))
        .addDeserializer(CoreHours.class, new RecordReader<>(CoreHours.class))
        .addDeserializer(NodeFacts.class, new RecordReader<>(NodeFacts.class));
  }

  private static final class WholeSeconds extends JsonSerializer<Instant> {
    @Override
    public void serialize(Instant time, JsonGenerator json, SerializerProvider unused)
        throws IOException {
      json.writeString(time.truncatedTo(ChronoUnit.SECONDS).toString());
    }
  }

  /** Unwrapped, a record's fields join those of the object around it. */
  private static final class RecordWriter extends JsonSerializer<SpecificRecord> {
    private final boolean unwrapped;

    RecordWriter(boolean unwrapped) {
      this.unwrapped = unwrapped;
    }

    @Override
    public void serialize(SpecificRecord record, JsonGenerator json, SerializerProvider provider)
        throws IOException {
      JsonNode tree = RecordJson.toJson(record);
      if (!unwrapped) {
        tree.serialize(json, provider);
        return;
      }
      for (Map.Entry<String, JsonNode> field : tree.properties()) {
        json.writeFieldName(field.getKey());
        field.getValue().serialize(json, provider);
      }
    }

    @Override
    public JsonSerializer<SpecificRecord> unwrappingSerializer(NameTransformer unused) {
      return new RecordWriter(true);
    }

    @Override
    public boolean isUnwrappingSerializer() {
      return unwrapped;
    }
  }

  private static final class RecordReader<T extends SpecificRecord> extends JsonDeserializer<T> {
    private final Class<T> type;

    RecordReader(Class<T> type) {
      this.type = type;
    }

    @Override
    public T deserialize(JsonParser json, DeserializationContext context) throws IOException {
      return RecordJson.fromJson(context.readTree(json), type);
    }

    /** Jackson takes a different instance as the sign that unwrapping is supported. */
    @Override
    public JsonDeserializer<T> unwrappingDeserializer(NameTransformer unused) {
      return new RecordReader<>(type);
    }
  }
}
