package org.laggard.explain.read;

import static java.util.Objects.requireNonNullElse;

import java.util.regex.Pattern;
import org.laggard.explain.read.text.Sections;

/** The elapsed time as bash, POSIX, GNU, zsh and csh {@code time} print it. */
final class ShellTime {
  private static final String CLOCK = "((?:\\d{1,6}:){0,2}\\d{1,9}(?:[.,]\\d{1,9})?)";
  static final Pattern REAL =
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

  /** NaN if there is none. */
  static double realSeconds(String text) {
    String clock = requireNonNullElse(Sections.first(REAL, text), "NaN").replace(',', '.');
    return PARTS
        .splitAsStream(clock)
        .mapToDouble(Double::parseDouble)
        .reduce(0, (a, b) -> 60 * a + b);
  }
}
