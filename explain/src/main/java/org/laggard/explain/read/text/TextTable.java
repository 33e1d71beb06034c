package org.laggard.explain.read.text;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.laggard.explain.read.text.Quantity.Mark;

/** A table found in a text, however it was parted, quoted or run together. */
public final class TextTable {
  private static final Pattern NOT_AVAILABLE = Pattern.compile("(?i)n/a\\*?");

  private final Header header;
  private final List<Column> columns;
  private final List<List<String>> rows;
  private final List<String> unread;
  private final String above;
  private final Caveats caveats;
  private final Map<Column, Mark> marks = new HashMap<>();
  private final Map<String, Optional<Column>> byName = new HashMap<>();

  TextTable(Header header, Rows body, String above, Caveats caveats) {
    this.header = header;
    this.columns = body.columns;
    this.rows = body.rows;
    this.unread = body.unread;
    this.above = above;
    this.caveats = caveats;
  }

  /** Every table of the layout that has a row, even if only a broken one. */
  public static List<TextTable> find(String text, Layout layout, Caveats caveats) {
    List<Header> headers = headers(text, layout);
    List<TextTable> tables = new ArrayList<>();
    int previous = 0;
    for (int i = 0; i < headers.size(); i++) {
      Header header = headers.get(i);
      int end = i + 1 < headers.size() ? headers.get(i + 1).start() : text.length();
      Rows body = Rows.read(header, text, Math.max(end, header.end()));
      if (!body.rows.isEmpty() || !body.unread.isEmpty()) {
        tables.add(
            new TextTable(
                header,
                body,
                text.substring(Math.min(previous, header.start()), header.start()),
                caveats));
        previous = header.start();
      }
    }
    return tables;
  }

  private static List<Header> headers(String text, Layout layout) {
    List<Header> headers = new ArrayList<>();
    Matcher marker = layout.marker().matcher(text);
    for (int from = 0; from < text.length() && marker.find(from); ) {
      List<Header> candidates = Header.candidates(text, marker, layout);
      Optional<Header> fitting = candidates.stream().filter(h -> Rows.follow(h, text)).findFirst();
      fitting.or(() -> candidates.stream().findFirst()).ifPresent(headers::add);
      from = Math.max(marker.end(), fitting.map(Header::end).orElse(0));
    }
    return headers;
  }

  /** The text from the start of the previous table to this one, or its last characters. */
  public String above(int mostCharacters) {
    return above.substring(Math.max(0, above.length() - mostCharacters));
  }

  public List<Column> columns() {
    return columns;
  }

  public Column key() {
    return columns.get(header.key().index());
  }

  /** The first column whose {@link Column#name} matches. */
  public @Nullable Column column(String name) {
    return byName.computeIfAbsent(name, n -> Optional.ofNullable(column(n, ".*"))).orElse(null);
  }

  public @Nullable Column column(String name, String unit) {
    return columns.stream()
        .filter(column -> column.name().matches(name) && column.unit().matches(unit))
        .findFirst()
        .orElse(null);
  }

  public int size() {
    return rows.size();
  }

  /** Lines that begin like a row and do not go on like one. */
  public List<String> unread() {
    return unread;
  }

  /** Says of each {@link #unread} line that it was left out. */
  public void reportUnread() {
    unread.forEach(this::reportUnread);
  }

  public void reportUnread(String line) {
    caveats.add(
        "The row %s was left out: it is cut short, or does not fit the %d columns."
            .formatted(Paste.excerpt(line), columns.size()));
  }

  public String text(int row, @Nullable Column column) {
    return column == null ? "" : rows.get(row).get(column.index());
  }

  /** The unit beside the number, else the column's. */
  public String unit(int row, @Nullable Column column) {
    Quantity quantity = Quantity.of(text(row, column));
    if (quantity != null && !quantity.unit().isEmpty()) {
      return quantity.unit();
    }
    return column == null ? "" : column.unit();
  }

  /** The first unit that any of its cells has, else the column's own. */
  public String unit(Column column) {
    return IntStream.range(0, size())
        .mapToObj(row -> unit(row, column))
        .filter(unit -> !unit.isEmpty())
        .findFirst()
        .orElse("");
  }

  /** Null where there is no such column or, with a caveat, no number in the cell. */
  public @Nullable Double number(int row, @Nullable Column column) {
    return read(row, column, Quantity::value);
  }

  /** As {@link #number}, for whole numbers. */
  public @Nullable Double count(int row, @Nullable Column column) {
    return read(row, column, Quantity::count);
  }

  /** As {@link #count}, for a number that fits a rank's. */
  public @Nullable Integer rank(int row, @Nullable Column column) {
    Double rank = count(row, column);
    return rank == null || rank >= Integer.MAX_VALUE ? null : rank.intValue();
  }

  /** Null also where the time has no unit. */
  public @Nullable Double seconds(int row, @Nullable Column column) {
    return scaled(number(row, column), Unit.seconds(unit(row, column)));
  }

  public @Nullable Double microseconds(int row, @Nullable Column column) {
    Double seconds = Unit.seconds(unit(row, column));
    return scaled(number(row, column), seconds == null ? null : seconds / 1e-6);
  }

  public @Nullable Double megabytesPerSecond(int row, @Nullable Column column) {
    return scaled(number(row, column), Unit.megabytesPerSecond(unit(row, column)));
  }

  /** Whether any of its cells is a number. */
  public boolean isNumeric(Column column) {
    return rows.stream().anyMatch(row -> Quantity.of(row.get(column.index())) != null);
  }

  private static @Nullable Double scaled(@Nullable Double value, @Nullable Double factor) {
    return value == null || factor == null ? null : value * factor;
  }

  /** A message size; one without a unit is in bytes. */
  public @Nullable Double bytes(int row, Column column) {
    Double factor = Unit.messageBytes(unit(row, column));
    if (factor == null || factor == 1) {
      return count(row, column);
    }
    Double value = number(row, column);
    return value == null ? null : Math.rint(value * factor);
  }

  private @Nullable Double read(
      int row, @Nullable Column column, BiFunction<Quantity, Mark, @Nullable Double> how) {
    if (column == null) {
      return null;
    }
    String cell = text(row, column);
    Quantity quantity = Quantity.of(cell);
    Double value =
        quantity == null
            ? null
            : how.apply(quantity, quantity.isAmbiguous() ? decimalMark(column) : Mark.UNKNOWN);
    if (value == null && !NOT_AVAILABLE.matcher(cell).matches()) {
      caveats.add(
          "%s under %s in the row %s is not a usable number, and was left out."
              .formatted(
                  cell.isEmpty() ? "The empty cell" : Paste.excerpt(cell),
                  column.label(),
                  Paste.excerpt(String.join(" ", rows.get(row)))));
    }
    return value;
  }

  /** As the column shows it, else as the table does. Semicolons go with decimal commas. */
  private Mark decimalMark(Column column) {
    return marks.computeIfAbsent(
        column,
        unused -> {
          Mark mark = markOf(rows.stream().map(row -> row.get(column.index())));
          mark = mark == Mark.UNKNOWN ? markOf(rows.stream().flatMap(List::stream)) : mark;
          boolean commas = rows.stream().anyMatch(row -> row.get(column.index()).contains(","));
          return mark == Mark.UNKNOWN && commas && header.cells() == Separator.SEMICOLON
              ? Mark.COMMA
              : mark;
        });
  }

  private static Mark markOf(Stream<String> cells) {
    return Quantity.decimalMark(cells.flatMap(cell -> Stream.ofNullable(Quantity.of(cell))));
  }
}
