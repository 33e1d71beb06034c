package org.laggard.explain;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The elapsed time as bash, POSIX, GNU, zsh and csh {@code time} print it. */
final class ShellTime {
  private static final String CLOCK = "((?:\\d{1,6}:){0,2}\\d{1,9}(?:[.,]\\d{1,9})?)";
  private static final Pattern REAL =
      Pattern.compile(
          "(?=[rs(%u])(?:"
              + String.join(
                  "|",
                  "real\\s+(\\d{1,6}m ?\\d{1,2}(?:[.,]\\d{1,9})?)s",
                  "real\\s+" + CLOCK + "s?(?m:$| +user)",
                  "system " + CLOCK + "elapsed",
                  "\\(h:mm:ss or m:ss\\): " + CLOCK,
                  "% cpu " + CLOCK + " total",
                  "u [\\d.,]+s " + CLOCK)
              + ")");
  private static final Pattern PARTS = Pattern.compile("m ?|:");

  private ShellTime() {}

  static @Nullable Double realSeconds(String text) {
    Matcher real = REAL.matcher(text);
    if (!real.find()) {
      return null;
    }
    String clock =
        IntStream.rangeClosed(1, real.groupCount())
            .mapToObj(real::group)
            .filter(Objects::nonNull)
            .findFirst()
            .orElseThrow();
    return PARTS
        .splitAsStream(clock.replace(',', '.'))
        .mapToDouble(Double::parseDouble)
        .reduce(0, (larger, part) -> 60 * larger + part);
  }

  /** The text, cut after each elapsed time. */
  static List<String> endingAtEach(String text) {
    List<String> pieces = new ArrayList<>();
    int start = 0;
    for (Matcher real = REAL.matcher(text); real.find(); start = real.end()) {
      pieces.add(text.substring(start, real.end()));
    }
    pieces.add(text.substring(start));
    return pieces;
  }
}
