package org.laggard.agent.code;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.laggard.schemas.Activity;
import org.laggard.schemas.CodePlace;

/** Where some ranks' time outside MPI went, over some stretch of it. */
final class Tallies {
  /** A slow function often spends its time in helpers that everything else uses too. */
  private static final int DEEPEST = 5;

  private static final int MOST_FUNCTIONS = 128;

  record Key(int thread, CodePlace function) {}

  final Map<Key, Usage> functions = new HashMap<>();
  double watchedNanos;
  double samples;
  double outputNanos;
  double formattingNanos;

  void add(int thread, Activity activity, List<Spot> own, double nanos) {
    Set<CodePlace> counted = new HashSet<>();
    for (int depth = 0; depth < Math.min(DEEPEST, own.size()); depth++) {
      Spot spot = own.get(depth);
      if (counted.add(spot.function())) {
        functions
            .computeIfAbsent(new Key(thread, spot.function()), key -> new Usage())
            .add(spot.place().getLine(), activity, depth, nanos);
      }
    }
  }

  void add(Tallies other, double weight) {
    watchedNanos += weight * other.watchedNanos;
    samples += weight * other.samples;
    outputNanos += weight * other.outputNanos;
    formattingNanos += weight * other.formattingNanos;
    other.functions.forEach(
        (key, usage) -> functions.computeIfAbsent(key, absent -> new Usage()).add(usage, weight));
    if (functions.size() > 2 * MOST_FUNCTIONS) {
      functions.entrySet().stream()
          .sorted(Comparator.comparingDouble(entry -> -entry.getValue().nanos))
          .skip(MOST_FUNCTIONS)
          .map(Map.Entry::getKey)
          .toList()
          .forEach(functions::remove);
    }
  }

  double share(double nanos) {
    return watchedNanos > 0 ? Math.min(1, nanos / watchedNanos) : 0;
  }

  /** For each function, the thread that spends most in it. */
  Map<CodePlace, Usage> byFunction() {
    Map<CodePlace, Usage> most = new HashMap<>();
    functions.forEach(
        (key, usage) -> most.merge(key.function(), usage, (a, b) -> a.nanos >= b.nanos ? a : b));
    return most;
  }
}
