package org.laggard.explain.judge;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.laggard.explain.model.Measurements;
import org.laggard.explain.model.SizeTable;

/** Something to compare, and what to call it. */
record Named<T>(String name, T value) {
  static <T extends Measurements> List<Named<T>> among(List<Explanation> runs, Class<T> type) {
    return runs.stream()
        .filter(run -> type.isInstance(run.measurements()))
        .map(run -> new Named<>(run.name(), type.cast(run.measurements())))
        .toList();
  }

  /** The table of each run that has just one. */
  static <T> List<Named<SizeTable>> onlyTables(
      List<Named<T>> runs, Function<T, List<SizeTable>> of) {
    Stream<Named<T>> single = runs.stream().filter(run -> of.apply(run.value).size() == 1);
    return single.map(run -> new Named<>(run.name, of.apply(run.value).get(0))).toList();
  }
}
