package org.laggard.alerts.metrics;

import java.util.regex.Pattern;

public final class LabelText {
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]+");

  private LabelText() {}

  /** A user's text as one printable line of bounded length. */
  public static String line(String text, int maxCharacters) {
    String line = UNPRINTABLE.matcher(text).replaceAll(" ");
    return line.codePointCount(0, line.length()) <= maxCharacters
        ? line
        : line.substring(0, line.offsetByCodePoints(0, maxCharacters - 1)) + "…";
  }
}
