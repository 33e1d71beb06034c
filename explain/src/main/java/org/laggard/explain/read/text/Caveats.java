package org.laggard.explain.read.text;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.laggard.schemas.Units;

/** What a reader left out or converted. A damaged file must not bury the answer in these. */
public final class Caveats {
  private static final int MOST_KEPT = 8;

  private final Set<String> sentences = new LinkedHashSet<>();
  public final Set<String> failures = new LinkedHashSet<>();
  private int dropped;

  public void add(String sentence) {
    if (sentences.size() < MOST_KEPT) {
      sentences.add(sentence);
    } else if (!sentences.contains(sentence)) {
      dropped++;
    }
  }

  public List<String> toList() {
    List<String> all = new ArrayList<>(sentences);
    if (dropped > 0) {
      all.add(Units.count(dropped, "more line") + " could not be read in full.");
    }
    return all;
  }
}
