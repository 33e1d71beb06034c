package org.laggard.report.terminal;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Users name their own jobs, and an operator's terminal must not obey those names. */
public final class Harmless {
  /** Control characters, line and paragraph separators, and marks that reorder text. */
  private static final Pattern UNSAFE =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u061c\\u200e\\u200f\\u202a-\\u202e\\u2066-\\u2069]");

  private Harmless() {}

  /** The text on one line, with whatever a terminal would act on spelled out as an escape. */
  public static String text(String raw) {
    return UNSAFE
        .matcher(raw)
        .replaceAll(match -> Matcher.quoteReplacement(escape(match.group().charAt(0))));
  }

  private static String escape(char unsafe) {
    return switch (unsafe) {
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default -> String.format("\\u%04x", (int) unsafe);
    };
  }
}
