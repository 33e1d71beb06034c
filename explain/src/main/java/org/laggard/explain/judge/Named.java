package org.laggard.explain.judge;

import java.util.List;
import org.laggard.explain.model.Measurements;

/** Something to compare, and what to call it. */
record Named<T>(String name, T value) {
  static <T extends Measurements> List<Named<T>> among(List<Explanation> runs, Class<T> type) {
    return runs.stream()
        .filter(run -> type.isInstance(run.measurements()))
        .map(run -> new Named<>(run.name(), type.cast(run.measurements())))
        .toList();
  }
}
