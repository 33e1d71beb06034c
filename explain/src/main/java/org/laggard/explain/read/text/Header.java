package org.laggard.explain.read.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One way to read a line as the head of a table.
 *
 * @param start where it begins in the text
 * @param end where the rows begin
 */
record Header(
    Layout layout, Separator cells, List<Column> columns, Column key, int start, int end) {
  private static final int LONGEST = 400;
  private static final Pattern FIRST_NUMBER = Pattern.compile("(?<=[\\s\")\\]]|/s)\\d");
  private static final Pattern FIRST_RULE = Pattern.compile("\\|?[-=]{4}");
  private static final Pattern FIRST_NAME = Pattern.compile("\\s(?=MPI_[a-z]|[A-Z]\\w+[\\s;]+\\d)");

  /** With single spaces between headings, only these words say that a heading goes on. */
  private static final Pattern HEADING =
      Pattern.compile(
          "(?:(?i:msg|message|packet|buffer|data|avg\\.?|average|mean|min|max|total|pure|coll\\.|p\\d\\d"
              + "|tail|mpi|elapsed|life|collop|metric|node|device|outlier|transfer) ){0,3}"
              + "[^\\s(\\[#|\"]+(?: (?:[A-Z]|in \\w+|\\d)(?!\\S))?(?: ?[(\\[][^()\\[\\]]*[)\\]])?");

  /** The readings of the line around a marker that name the layout's columns, likeliest first. */
  static List<Header> candidates(String text, MatchResult marker, Layout layout) {
    int from = Math.max(0, marker.start() - LONGEST);
    String behind = text.substring(from, marker.start());
    // Prose that leads into a table ends with a colon.
    int lineStart = from + Math.max(behind.lastIndexOf('\n'), behind.lastIndexOf(": ")) + 1;
    String ahead = text.substring(marker.start(), Math.min(text.length(), marker.end() + LONGEST));
    int length = ahead.indexOf('\n');
    List<Header> found = new ArrayList<>();
    if (length >= 0) {
      addWays(found, text, lineStart, marker.start() + length, layout);
      addWays(found, text, marker.start(), marker.start() + length, layout);
    }
    // Where line breaks were lost, the rows follow on the same line.
    String line = length < 0 ? ahead : ahead.substring(0, length);
    for (Pattern rows : List.of(FIRST_RULE, FIRST_NAME, FIRST_NUMBER)) {
      Matcher first = rows.matcher(line);
      if (first.find()) {
        int end = marker.start() + first.start();
        int word = from + Math.max(behind.lastIndexOf(' '), behind.lastIndexOf('\n')) + 1;
        addWays(found, text, word, end, layout);
      }
    }
    return found;
  }

  /** A row that has run into the header must not pass for more headings. */
  private static boolean isResult(Column column) {
    Quantity quantity = Quantity.of(column.label());
    return quantity != null && (quantity.decimals() > 0 || Unit.seconds(column.unit()) != null);
  }

  private static void addWays(List<Header> found, String text, int start, int end, Layout layout) {
    String line = text.substring(start, end);
    for (Separator cells : Separator.values()) {
      if (!cells.occursIn(line)) {
        continue;
      }
      List<Column> columns = columns(line, cells);
      Column key = named(columns, layout.keyName());
      if (key != null
          && named(columns, layout.otherName()) != null
          && columns.stream().noneMatch(Header::isResult)
          && columns.stream().filter(c -> c.name().equals(key.name())).count() == 1) {
        found.add(new Header(layout, cells, columns, key, start, end));
      }
    }
  }

  private static List<Column> columns(String line, Separator cells) {
    List<String> headings =
        cells == Separator.WORD
            ? HEADING.matcher(line).results().map(MatchResult::group).toList()
            : cells.split(cells == Separator.GAP ? line.replaceFirst("^\\s*# ", "") : line).stream()
                .flatMap(heading -> Arrays.stream(heading.split("(?<=\\w) (?=#\\w)", -1)))
                .toList();
    int count = headings.size();
    while (count > 0 && headings.get(count - 1).isEmpty()) {
      count--;
    }
    return IntStream.range(0, count).mapToObj(i -> Column.of(i, headings.get(i))).toList();
  }

  private static @Nullable Column named(List<Column> columns, String name) {
    return columns.stream().filter(c -> c.name().matches(name)).findFirst().orElse(null);
  }

  int width() {
    return columns.size();
  }
}
