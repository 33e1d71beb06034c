package org.laggard.analysis.fleet;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.Baseline;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.Lesson;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.state.BaselineUpdate;

/** Remembers what the latest few runs of a kind measured, for the detectors to compare with. */
public final class Baselines {
  private static final int RUNS_KEPT = 9;
  private static final int MAX_MEASURES = 128;
  private static final Duration EXPIRE_AFTER = Duration.ofDays(30);

  private Baselines() {}

  /** A run's lessons, by baseline. Most snapshots have none. */
  public static List<BaselineUpdate> updates(RunSnapshot snapshot) {
    JobReport report = snapshot.getReport();
    long learnedMillis = report.getUpdatedAt().toEpochMilli();
    var updates = new TreeMap<String, BaselineUpdate>();
    for (Lesson lesson : snapshot.getLessons()) {
      if (Double.isFinite(lesson.getValue())) {
        updates
            .computeIfAbsent(
                lesson.getBaselineKey(),
                key -> new BaselineUpdate(key, report.getRunId(), learnedMillis, new HashMap<>()))
            .getMeasures()
            .put(lesson.getMeasure(), lesson.getValue());
      }
    }
    return List.copyOf(updates.values());
  }

  /** Returns {@code known} itself when it has learned from this run before. */
  public static Baseline learn(@Nullable Baseline known, BaselineUpdate update) {
    if (known != null && known.getRunIds().contains(update.getRunId())) {
      return known;
    }
    Map<String, List<Double>> before = known == null ? Map.of() : known.getMeasures();
    var measures = new HashMap<String, List<Double>>();
    update
        .getMeasures()
        .forEach(
            (name, value) ->
                measures.put(name, append(before.getOrDefault(name, List.of()), value)));
    before.forEach(
        (name, values) -> {
          if (measures.size() < MAX_MEASURES) {
            measures.putIfAbsent(name, values);
          }
        });
    return new Baseline(
        update.getKey(),
        Instant.ofEpochMilli(update.getLearnedMillis()),
        append(known == null ? List.of() : known.getRunIds(), update.getRunId()),
        measures);
  }

  public static long expiresAtMillis(Baseline baseline) {
    return baseline.getUpdatedAt().plus(EXPIRE_AFTER).toEpochMilli();
  }

  private static <T> List<T> append(List<T> values, T value) {
    var kept =
        new ArrayList<>(values.subList(Math.max(0, values.size() - RUNS_KEPT + 1), values.size()));
    kept.add(value);
    return kept;
  }
}
