package org.laggard.explain.answer;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;
import org.laggard.explain.judge.Answer;
import org.laggard.explain.judge.Explanation;
import org.laggard.schemas.Efficiency;
import org.laggard.schemas.Finding;
import org.laggard.schemas.HostTimeline;
import org.laggard.schemas.Startup;
import org.laggard.schemas.codec.RecordJson;

/** An answer as JSON. One run and several have the same shape; several also list each by itself. */
public final class AnswerJson {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .defaultPropertyInclusion(JsonInclude.Value.construct(Include.NON_EMPTY, Include.ALWAYS))
          .withConfigOverride(
              String.class,
              text ->
                  text.setIncludeAsProperty(JsonInclude.Value.construct(Include.NON_NULL, null)))
          .addModule(
              new SimpleModule()
                  .addSerializer(Double.class, new Rounded())
                  .addSerializer(double.class, new Rounded())
                  .addSerializer(Finding.class, as(RecordJson::toJson))
                  .addSerializer(Efficiency.class, only("parallel", "loadBalance", "communication"))
                  .addSerializer(HostTimeline.class, only("host", "parent", "slow"))
                  .addSerializer(
                      Startup.class, as(s -> new Launch(s.getLaunchSeconds(), s.getTimeline()))))
          .build();

  /** These are joined over several runs. Any other field is given where the runs agree on it. */
  private static final Set<String> JOINED = Set.of("format", "tables", "notes", "findings");

  private record Launch(@Nullable Double launchSeconds, List<HostTimeline> timeline) {}

  private AnswerJson() {}

  public static String of(Answer answer) {
    List<ObjectNode> runs = answer.runs().stream().map(MAPPER::<ObjectNode>valueToTree).toList();
    return (runs.size() == 1 ? runs.get(0) : merged(answer, runs)).toPrettyString();
  }

  private static ObjectNode merged(Answer answer, List<ObjectNode> runs) {
    boolean oneFile = answer.runs().stream().map(Explanation::name).distinct().count() == 1;
    ObjectNode all = MAPPER.createObjectNode().put("format", answer.runs().get(0).format().id());
    var fields = new LinkedHashSet<String>();
    runs.forEach(run -> run.fieldNames().forEachRemaining(fields::add));
    fields.removeAll(JOINED);
    for (String field : fields) {
      var given = runs.stream().map(run -> run.get(field));
      List<JsonNode> values = given.filter(value -> value != null || !oneFile).distinct().toList();
      if (values.size() == 1 && values.get(0) != null) {
        all.set(field, values.get(0));
      }
    }
    ArrayNode notes = MAPPER.valueToTree(answer.comparisonNotes());
    ArrayNode findings = MAPPER.createArrayNode();
    ArrayNode named = MAPPER.createArrayNode();
    for (int i = 0; i < runs.size(); i++) {
      ObjectNode run = runs.get(i);
      String name = answer.runs().get(i).name();
      run.path("tables").forEach(table -> all.withArrayProperty("tables").add(from(name, table)));
      run.path("notes").forEach(note -> notes.add((oneFile ? "" : name + ": ") + note.asText()));
      run.path("findings").forEach(finding -> findings.add(from(name, finding)));
      named.add(from(name, run));
    }
    all.set("notes", notes);
    all.set("findings", findings.addAll(RecordJson.toJson(answer.comparisonFindings())));
    return all.set("runs", named);
  }

  private static ObjectNode from(String source, JsonNode object) {
    return MAPPER.createObjectNode().put("source", source).setAll((ObjectNode) object);
  }

  private static JsonSerializer<SpecificRecord> only(String... fields) {
    return as(record -> RecordJson.toJson(record).retain(fields));
  }

  private static <T> JsonSerializer<T> as(Function<T, Object> view) {
    return new JsonSerializer<>() {
      @Override
      public void serialize(T value, JsonGenerator json, SerializerProvider provider)
          throws IOException {
        provider.defaultSerializeValue(view.apply(value), json);
      }
    };
  }

  /** Leaves out what is unknown, and rounds off the noise of binary arithmetic. */
  private static final class Rounded extends JsonSerializer<Double> {
    @Override
    public boolean isEmpty(SerializerProvider unused, Double value) {
      return !Double.isFinite(value);
    }

    @Override
    public void serialize(Double value, JsonGenerator json, SerializerProvider unused)
        throws IOException {
      if (value == Math.rint(value) && value < Long.MAX_VALUE) {
        json.writeNumber(value.longValue());
      } else {
        json.writeNumber(new BigDecimal(value, new MathContext(12)).doubleValue());
      }
    }
  }
}
