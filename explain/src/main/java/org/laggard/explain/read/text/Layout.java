package org.laggard.explain.read.text;

import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * How to know one kind of table.
 *
 * @param marker finds the heading of its first column, as the tool orders them
 * @param keyName matches the {@link Column#name} of the column that every row has a value in
 * @param isKey tells that column's cells from other text
 * @param otherName matches the name of some further column
 */
public record Layout(Pattern marker, String keyName, Predicate<String> isKey, String otherName) {
  /** A table whose rows go by a number, such as a size or a rank. */
  public static Layout byNumber(String marker, String keyName, String other) {
    return new Layout(
        Pattern.compile("(?i)" + marker), keyName, c -> Quantity.of(c) != null, other);
  }

  /** A table whose rows go by a name that matches {@code key}. */
  public static Layout byName(String marker, String keyName, String key, String other) {
    return new Layout(Pattern.compile("(?i)" + marker), keyName, c -> c.matches(key), other);
  }
}
