package org.laggard.explain.text;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Cuts a text that may hold several runs into one piece for each. */
public final class Sections {
  private Sections() {}

  /** The first piece also holds whatever comes before the first banner. */
  public static List<String> startingAt(Pattern banner, String text) {
    List<String> pieces = new ArrayList<>();
    int start = 0;
    for (int next : banner.matcher(text).results().skip(1).map(MatchResult::start).toList()) {
      pieces.add(text.substring(start, next));
      start = next;
    }
    pieces.add(text.substring(start));
    return pieces;
  }

  /** The first group of the first match. */
  public static @Nullable String first(Pattern pattern, String text) {
    Matcher match = pattern.matcher(text);
    return match.find() ? match.group(1) : null;
  }

  /** As {@link #first}, for a group of at most nine digits. */
  public static @Nullable Integer firstCount(Pattern pattern, String text) {
    String digits = first(pattern, text);
    return digits == null ? null : Integer.valueOf(digits);
  }
}
