package org.laggard.analysis.model;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.laggard.schemas.RankSample;

/** Ranks as pairs of first and last. */
public final class RankRanges {
  private RankRanges() {}

  /** Of ranks in their order. */
  public static List<Integer> of(List<RankSample> ranks) {
    var bounds = new ArrayList<Integer>();
    int first = 0;
    for (int i = 0; i < ranks.size(); i++) {
      if (i + 1 == ranks.size() || ranks.get(i + 1).getRank() != ranks.get(i).getRank() + 1) {
        bounds.add(ranks.get(first).getRank());
        bounds.add(ranks.get(i).getRank());
        first = i + 1;
      }
    }
    return bounds;
  }

  public static List<Integer> ranks(List<Integer> bounds) {
    var ranks = new ArrayList<Integer>();
    for (int i = 0; i + 1 < bounds.size(); i += 2) {
      IntStream.rangeClosed(bounds.get(i), bounds.get(i + 1)).forEach(ranks::add);
    }
    return ranks;
  }

  public static int count(List<Integer> bounds) {
    int count = 0;
    for (int i = 0; i + 1 < bounds.size(); i += 2) {
      count += bounds.get(i + 1) - bounds.get(i) + 1;
    }
    return count;
  }
}
