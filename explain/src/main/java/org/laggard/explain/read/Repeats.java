package org.laggard.explain.read;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** A thread quotes its tables again, whole or in part. */
final class Repeats {
  private Repeats() {}

  /** Without those whose facts are all among another's. Of equal ones, the first stays. */
  static <T> List<T> without(List<T> items, Function<T, Stream<?>> factsOf) {
    var facts =
        items.stream().map(item -> Set.<Object>copyOf(factsOf.apply(item).toList())).toList();
    List<T> kept = new ArrayList<>();
    for (int i = 0; i < items.size(); i++) {
      Set<Object> own = facts.get(i);
      boolean part =
          facts.stream().anyMatch(all -> all.size() > own.size() && all.containsAll(own));
      if (own.isEmpty() || (!part && facts.indexOf(own) == i)) {
        kept.add(items.get(i));
      }
    }
    return kept;
  }
}
