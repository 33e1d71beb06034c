package org.laggard.cli.explain;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.offline.Answer;
import org.laggard.analysis.offline.Benchmark;
import org.laggard.analysis.offline.Explanation;
import org.laggard.analysis.offline.LaunchLog;
import org.laggard.analysis.offline.Profile;
import org.laggard.analysis.offline.RankTimes;
import org.laggard.analysis.offline.SizeRow;
import org.laggard.analysis.offline.SizeTable;
import org.laggard.schemas.HostTimeline;
import org.laggard.schemas.RecordJson;
import org.laggard.schemas.Startup;

/** An answer as JSON. One run and several have the same shape; several also list each by itself. */
final class AnswerJson {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final List<String> OF_ONE_RUN =
      List.of(
          "ranks",
          "wallSeconds",
          "mpiPercent",
          "imbalanceSeconds",
          "imbalancePercent",
          "efficiency",
          "perRank",
          "calls",
          "hosts",
          "startup");

  private AnswerJson() {}

  static void write(Answer answer, PrintWriter out) {
    out.println(
        (answer.runs().size() == 1 ? json(answer.runs().get(0)) : merged(answer)).toPrettyString());
  }

  private static ObjectNode merged(Answer answer) {
    List<ObjectNode> runs = answer.runs().stream().map(AnswerJson::json).toList();
    boolean oneFile = answer.runs().stream().map(Explanation::name).distinct().count() == 1;
    ObjectNode all = NODES.objectNode().put("format", answer.runs().get(0).format().id());
    for (String field : OF_ONE_RUN) {
      List<JsonNode> values =
          runs.stream()
              .map(run -> run.get(field))
              .filter(value -> value != null || !oneFile)
              .distinct()
              .toList();
      if (values.size() == 1 && values.get(0) != null) {
        all.set(field, values.get(0));
      }
    }
    ArrayNode notes = NODES.arrayNode();
    answer.comparisonNotes().forEach(notes::add);
    ArrayNode findings = NODES.arrayNode();
    ArrayNode named = NODES.arrayNode();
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
    return NODES.objectNode().put("source", source).setAll((ObjectNode) object);
  }

  private static ObjectNode json(Explanation run) {
    ObjectNode json = NODES.objectNode().put("format", run.format().id());
    put(json, "ranks", run.ranks());
    put(json, "mpiPercent", run.mpiPercent());
    if (run.efficiency() != null) {
      json.set(
          "efficiency",
          RecordJson.toJson(run.efficiency()).retain("parallel", "loadBalance", "communication"));
    }
    if (run.measurements() instanceof Benchmark benchmark) {
      benchmark.tables().forEach(table -> addTable(json, table));
    } else if (run.measurements() instanceof Profile profile) {
      addProfile(json, profile);
    } else if (run.measurements() instanceof RankTimes times) {
      String field = times.unitSeconds() == null ? "time" : "seconds";
      times
          .times()
          .forEach((rank, time) -> put(add(json, "perRank").put("rank", rank), field, time));
    } else if (run.measurements() instanceof LaunchLog log) {
      put(json, "wallSeconds", log.realSeconds());
      log.ranksByHost()
          .forEach((host, ranks) -> add(json, "hosts").put("host", host).put("ranks", ranks));
    }
    if (run.launch() != null) {
      addLaunch(json.putObject("startup"), run.launch());
    }
    run.notes().forEach(json.putArray("notes")::add);
    return json.set("findings", RecordJson.toJson(run.findings()));
  }

  private static void addProfile(ObjectNode json, Profile profile) {
    put(json, "wallSeconds", profile.wallSeconds());
    if (profile.imbalance() != null) {
      put(json, "imbalanceSeconds", profile.imbalance().seconds());
      put(json, "imbalancePercent", profile.imbalance().percentOfRun());
    }
    profile.sizes().forEach(table -> addTable(json, table));
    for (Profile.Rank rank : profile.perRank()) {
      ObjectNode row = add(json, "perRank").put("rank", rank.rank());
      if (rank.host() != null) {
        row.put("host", rank.host());
      }
      put(row, "mpiSeconds", rank.mpiSeconds());
      put(row, "mpiPercent", rank.mpiPercent());
      put(row, "usefulSeconds", rank.usefulSeconds());
    }
    for (Profile.Call call : profile.calls()) {
      ObjectNode row = add(json, "calls").put("call", call.call());
      put(row, "site", call.site());
      put(row, "secondsPerRank", call.secondsPerRank());
      put(row, "percentOfMpi", call.percentOfMpi());
    }
  }

  private static void addTable(ObjectNode json, SizeTable table) {
    ObjectNode node = add(json, "tables").put("title", table.title());
    put(node, "ranks", table.ranks());
    ArrayNode rows = node.putArray("rows");
    for (SizeRow row : table.rows()) {
      ObjectNode figures = rows.addObject();
      row.figures().forEach((measure, value) -> put(figures, measure.field(), value));
    }
    table
        .skipped()
        .forEach(
            size -> add(node, "skipped").put("bytes", size.bytes()).put("reason", size.reason()));
  }

  private static void addLaunch(ObjectNode json, Startup launch) {
    put(json, "launchSeconds", launch.getLaunchSeconds());
    for (HostTimeline host : launch.getTimeline()) {
      add(json, "timeline")
          .put("host", host.getHost())
          .put("parent", host.getParent())
          .put("slow", host.getSlow());
    }
  }

  private static ObjectNode add(ObjectNode json, String array) {
    return json.withArrayProperty(array).addObject();
  }

  /** Leaves out what is unknown, and rounds off the noise of binary arithmetic. */
  private static void put(ObjectNode json, String field, @Nullable Number number) {
    if (number == null || !Double.isFinite(number.doubleValue())) {
      return;
    }
    double value = number.doubleValue();
    if (value == Math.rint(value) && value < Long.MAX_VALUE) {
      json.put(field, (long) value);
    } else {
      json.put(field, new BigDecimal(value, new MathContext(12)).doubleValue());
    }
  }
}
