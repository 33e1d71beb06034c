package org.laggard.report.content;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One very long name must not push every row's figures off the screen. */
final class ShortNames {
  private static final int LONGEST = 40;
  private static final int END = 8;

  private final NavigableSet<String> neighbours;

  /** Names that will stand side by side, and so must stay apart. */
  ShortNames(Collection<String> names) {
    neighbours = new TreeSet<>(names);
  }

  static String alone(String name) {
    return new ShortNames(List.of()).of(name);
  }

  /** Keeps both ends, and the place at which it parts from the name most like it. */
  String of(String name) {
    int[] letters = name.codePoints().toArray();
    if (letters.length <= LONGEST) {
      return name;
    }
    int parts =
        Math.max(shared(letters, neighbours.lower(name)), shared(letters, neighbours.higher(name)));
    int half = LONGEST / 2;
    if (parts < half - 1 || parts >= letters.length - half) {
      return text(letters, 0, half - 1) + "…" + text(letters, letters.length - half, half);
    }
    int middle = LONGEST - 2 * END - 2;
    return text(letters, 0, END)
        + "…"
        + text(letters, parts - middle / 3, middle)
        + "…"
        + text(letters, letters.length - END, END);
  }

  private static int shared(int[] letters, @Nullable String other) {
    return other == null ? 0 : Arrays.mismatch(letters, other.codePoints().toArray());
  }

  private static String text(int[] letters, int from, int count) {
    return new String(letters, from, count);
  }
}
