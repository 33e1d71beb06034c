package org.laggard.schemas;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;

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

  public static boolean holds(List<Integer> bounds, int rank) {
    for (int i = 0; i + 1 < bounds.size(); i += 2) {
      if (bounds.get(i) <= rank && rank <= bounds.get(i + 1)) {
        return true;
      }
    }
    return false;
  }

  /** The first so many ranges of all these ranks. */
  public static List<Integer> union(List<List<Integer>> several, int mostRanges) {
    var lastByFirst = new TreeMap<Integer, Integer>();
    for (List<Integer> bounds : several) {
      for (int i = 0; i + 1 < bounds.size(); i += 2) {
        lastByFirst.merge(bounds.get(i), bounds.get(i + 1), Math::max);
      }
    }
    var union = new ArrayList<Integer>();
    lastByFirst.forEach(
        (first, last) -> {
          int end = union.size() - 1;
          if (end > 0 && first - 1 <= union.get(end)) {
            union.set(end, Math.max(last, union.get(end)));
          } else if (union.size() < 2 * mostRanges) {
            union.addAll(List.of(first, last));
          }
        });
    return union;
  }

  /** "rank 3", or "ranks 0-2, 4-9 and 80 more" of so many in all. */
  public static String text(List<Integer> bounds, int count, int mostRanges) {
    List<Integer> shown = bounds.subList(0, Math.min(bounds.size(), 2 * mostRanges));
    var parts = new ArrayList<String>();
    for (int i = 0; i + 1 < shown.size(); i += 2) {
      parts.add(shown.get(i) + (shown.get(i + 1) > shown.get(i) ? "-" + shown.get(i + 1) : ""));
    }
    int more = count - count(shown);
    return (count == 1 ? "rank " : "ranks ")
        + String.join(", ", parts)
        + (more > 0 ? " and " + Units.count(more) + " more" : "");
  }
}
