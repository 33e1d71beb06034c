package org.laggard.explain.read.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cuts a text that may hold several runs into one piece for each. */
public final class Sections {
  private Sections() {}

  /** The first piece also holds whatever comes before the first banner. */
  public static List<String> startingAt(Pattern banner, String text) {
    return cut(text, banner.matcher(text).results().skip(1).map(MatchResult::start));
  }

  /** The last piece is whatever follows the last ending. */
  public static List<String> endingAt(Pattern ending, String text) {
    return cut(text, ending.matcher(text).results().map(MatchResult::end));
  }

  private static List<String> cut(String text, Stream<Integer> offsets) {
    List<String> pieces = new ArrayList<>();
    int start = 0;
    for (int next : offsets.toList()) {
      pieces.add(text.substring(start, next));
      start = next;
    }
    pieces.add(text.substring(start));
    return pieces;
  }

  /** The first group that took part in a match; empty if none did. */
  public static String group(MatchResult match) {
    var groups = IntStream.rangeClosed(1, match.groupCount()).mapToObj(match::group);
    return groups.filter(Objects::nonNull).findFirst().orElse("");
  }

  /** The {@link #group} of the first match. */
  public static @Nullable String first(Pattern pattern, String text) {
    Matcher match = pattern.matcher(text);
    return match.find() ? group(match) : null;
  }

  /** As {@link #first}, for a group of at most nine digits. */
  public static @Nullable Integer firstCount(Pattern pattern, String text) {
    String digits = first(pattern, text);
    return digits == null ? null : Integer.valueOf(digits);
  }
}
