package org.laggard.schemas;

import java.util.stream.IntStream;

/** Which of some numbered things are linked, directly or through others. */
public final class Linked {
  private final int[] leaders;

  public Linked(int things) {
    leaders = IntStream.range(0, things).toArray();
  }

  public void link(int one, int other) {
    int first = first(one);
    int second = first(other);
    leaders[Math.max(first, second)] = Math.min(first, second);
  }

  /** The lowest number that this one is linked with. */
  public int first(int thing) {
    int at = thing;
    while (leaders[at] != at) {
      leaders[at] = leaders[leaders[at]];
      at = leaders[at];
    }
    return at;
  }
}
