package org.laggard.analysis.config;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.detect.Runner;
import org.laggard.analysis.fleet.FleetAnalysis;
import org.laggard.analysis.model.Settings;
import org.laggard.analysis.model.Threshold;
import org.laggard.analysis.model.Thresholds;
import org.laggard.analysis.run.Detectors;
import org.laggard.schemas.UserError;

/** Turns the configuration file into settings. Nothing in it is ignored. */
public final class SettingsFile {
  /** Every number that a site may tune. */
  public static final List<Threshold> THRESHOLDS =
      Stream.of(
              Stream.of(Runner.LASTING),
              Detectors.ALL.stream().flatMap(detector -> detector.thresholds.stream()),
              FleetAnalysis.THRESHOLDS.stream())
          .flatMap(thresholds -> thresholds)
          .toList();

  private static final String PARTITION = "partition";
  private static final String APPLICATION = "application";

  private SettingsFile() {}

  /** Reads the text of a TOML file, and refuses any mistake with a {@code UserError}. */
  public static Settings parse(String text) {
    ObjectNode root = readToml(text);
    var byPartition = overrides(PARTITION, root.remove(PARTITION));
    var byApplication = overrides(APPLICATION, root.remove(APPLICATION));
    return new Settings(Thresholds.defaults().with(values("", root)), byPartition, byApplication);
  }

  private static ObjectNode readToml(String text) {
    try {
      // Windows editors begin a UTF-8 file with a byte order mark.
      return new TomlMapper().readValue(text.replaceFirst("^\uFEFF", ""), ObjectNode.class);
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation();
      String where = at == null ? "" : " near line " + at.getLineNr();
      throw UserError.usage(
          "The configuration is not valid TOML" + where + ": " + e.getOriginalMessage() + ".");
    }
  }

  private static Map<String, Map<String, Double>> overrides(
      String scope, @Nullable JsonNode named) {
    Map<String, Map<String, Double>> byName = new HashMap<>();
    if (named != null) {
      requireTable(scope, named, scope + ".NAME.straggler");
      for (var entry : named.properties()) {
        String path = scope + "." + entry.getKey();
        requireTable(path, entry.getValue(), scope + ".NAME.straggler");
        byName.put(entry.getKey(), values(path + ".", entry.getValue()));
      }
    }
    return byName;
  }

  private static Map<String, Double> values(String prefix, JsonNode tables) {
    Map<String, Double> values = new HashMap<>();
    for (var table : tables.properties()) {
      String kind = table.getKey();
      requireTable(prefix + kind, table.getValue(), prefix + "straggler");
      List<Threshold> known = thresholdsOf(prefix, kind);
      for (var entry : table.getValue().properties()) {
        Threshold threshold = find(prefix, kind + "." + entry.getKey(), known);
        if (!prefix.isEmpty() && FleetAnalysis.THRESHOLDS.contains(threshold)) {
          throw UserError.usage(
              "The configuration key %s%s spans jobs, so it can be set only for the whole site."
                  .formatted(prefix, threshold.key()));
        }
        values.put(threshold.key(), number(prefix, threshold, entry.getValue()));
      }
    }
    return values;
  }

  private static void requireTable(String path, JsonNode node, String example) {
    if (!node.isObject()) {
      throw UserError.usage(
          "The configuration key %s belongs in a table such as [%s].".formatted(path, example));
    }
  }

  private static List<Threshold> thresholdsOf(String prefix, String kind) {
    List<Threshold> known = THRESHOLDS.stream().filter(t -> tableOf(t).equals(kind)).toList();
    if (known.isEmpty()) {
      String tables =
          THRESHOLDS.stream().map(SettingsFile::tableOf).distinct().collect(joining(", "));
      String hint = prefix.isEmpty() ? "" : ", and a name with a dot in it goes in quotes";
      throw UserError.usage(
          "The configuration table [%s%s] is unknown; the tables are %s%s."
              .formatted(prefix, kind, tables, hint));
    }
    return known;
  }

  private static String tableOf(Threshold threshold) {
    return threshold.key().substring(0, threshold.key().indexOf('.'));
  }

  private static Threshold find(String prefix, String key, List<Threshold> known) {
    for (Threshold threshold : known) {
      if (threshold.key().equals(key)) {
        return threshold;
      }
    }
    throw UserError.usage(
        "The configuration key %s%s is unknown; that table takes %s."
            .formatted(prefix, key, known.stream().map(Threshold::key).collect(joining(", "))));
  }

  private static double number(String prefix, Threshold threshold, JsonNode value) {
    double number = value.isNumber() ? value.doubleValue() : Double.NaN;
    if (number >= threshold.lowest() && number <= threshold.highest()) {
      return number;
    }
    throw UserError.usage(
        "The configuration key %s%s is %s, but must be a number from %s to %s."
            .formatted(
                prefix,
                threshold.key(),
                value,
                plain(threshold.lowest()),
                plain(threshold.highest())));
  }

  static String plain(double number) {
    return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
  }
}
