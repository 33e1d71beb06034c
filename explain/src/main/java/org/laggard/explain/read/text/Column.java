package org.laggard.explain.read.text;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A column's heading.
 *
 * @param label as printed, without its unit
 * @param name the label in lower case without spaces or punctuation: {@code t_avg} is {@code tavg}
 * @param unit as printed, or empty
 */
public record Column(int index, String label, String name, String unit) {
  public static final String TIMED = ".*(?:time|lat|duration|elapsed|rtt).*|t";
  private static final Pattern BRACKETED_UNIT =
      Pattern.compile("(.*?) ?[(\\[](?:in )?([^()\\[\\]]*)[)\\]]");
  private static final Pattern TRAILING_UNIT =
      Pattern.compile(
          "(?:(.*?)(?:[ _/]|, )(?:in[ _])?)??(%s|(?i:(?:[num]|micro|milli)?(?:seconds|secs?|s)|(?:[kmg]i?)?bytes|[kmg]i?b))"
              .formatted(Unit.RATE));
  private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\d/%]");

  static Column of(int index, String heading) {
    String bare = heading.replace("#", "").strip();
    Matcher bracketed = BRACKETED_UNIT.matcher(bare);
    if (bracketed.matches()) {
      return of(index, bracketed.group(1), bracketed.group(2).strip());
    }
    Matcher trailing = TRAILING_UNIT.matcher(bare);
    if (!trailing.matches() || bare.matches("(?i)(?:messages|msgs?)/s(?:ec)?")) {
      return of(index, bare, "");
    }
    String label = Unit.megabytesPerSecond(bare) == null ? trailing.group(1) : null;
    return label == null ? of(index, bare, bare) : of(index, label, trailing.group(2));
  }

  private static Column of(int index, String label, String unit) {
    String name = PUNCTUATION.matcher(label.toLowerCase(Locale.ROOT)).replaceAll("");
    return new Column(index, label, name, unit);
  }

  /** Where headings come again, the line above names each group of them. */
  static List<Column> grouped(List<Column> columns, String above) {
    List<String> names = columns.stream().map(Column::name).toList();
    List<String> groups = Separator.WORD.split(above.replace(',', ' '));
    return columns.stream()
        .map(
            c -> {
              int earlier = Collections.frequency(names.subList(0, c.index), c.name);
              boolean named =
                  groups.size() > 1 && Collections.frequency(names, c.name) == groups.size();
              return named ? new Column(c.index, groups.get(earlier), c.name, c.unit) : c;
            })
        .toList();
  }

  boolean suits(String other) {
    return Unit.seconds(other) != null
        ? name.matches(TIMED + "|.*(?:min|max|avg|mean).*")
        : Unit.megabytesPerSecond(other) == null || name.matches(".*(?:bw|band|rate|through).*");
  }

  Column withUnit(String other) {
    return new Column(index, label, name, other);
  }
}
