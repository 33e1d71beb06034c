package org.laggard.explain.read.text;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToDoubleBiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.laggard.explain.read.text.Quantity.Mark;
import org.laggard.schemas.Units;

/**
 * A table found in a text, however it was parted, quoted or run together. An unknown figure is NaN.
 */
public final class TextTable {
  private static final Pattern NOT_AVAILABLE = Pattern.compile("(?i)n/a\\*?");

  private final Header header;
  private final List<Column> columns;
  private final List<List<String>> rows;
  private final List<String> unread;
  private final String above;
  public final Caveats caveats;
  private final Map<Column, Mark> marks = new HashMap<>();
  private final Map<String, Optional<Column>> byName = new HashMap<>();

  TextTable(Header header, Rows body, String above, Caveats caveats) {
    this.header = header;
    this.columns =
        Column.grouped(body.columns, above.stripTrailing().replaceFirst("^(?s).*\n", ""));
    this.rows = body.rows;
    this.unread = body.unread;
    this.above = above;
    this.caveats = caveats;
  }

  /** Every table of the layout that has a row, even if only a broken one. */
  public static List<TextTable> find(String text, Layout layout, Caveats caveats) {
    return find(text, layout, () -> caveats);
  }

  public static List<TextTable> find(String text, Layout layout, Supplier<Caveats> caveats) {
    List<Header> headers = headers(text, layout);
    List<TextTable> tables = new ArrayList<>();
    int previous = 0;
    for (int i = 0; i < headers.size(); i++) {
      Header header = headers.get(i);
      int end = i + 1 < headers.size() ? headers.get(i + 1).start() : text.length();
      Rows body = Rows.read(header, text, Math.max(end, header.end()));
      if (!body.rows.isEmpty() || !body.unread.isEmpty()) {
        String above = text.substring(Math.min(previous, header.start()), header.start());
        tables.add(new TextTable(header, body, above, caveats.get()));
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

  /** Notes the first row that the tool has marked as wrong. */
  public void reportWrongData() {
    var checks =
        columns.stream().filter(c -> c.name().matches("validation|defects|wrong")).toList();
    IntStream.range(0, size())
        .filter(
            row ->
                checks.stream().anyMatch(c -> text(row, c).matches("(?i)fail.*|[\\d.,]*[1-9].*")))
        .mapToObj(row -> "validation failed at " + Units.messageSize((long) bytes(row, key())))
        .limit(1)
        .forEach(caveats.failures::add);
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
    var units = IntStream.range(0, size()).mapToObj(row -> unit(row, column));
    return units.filter(unit -> !unit.isEmpty()).findFirst().orElse("");
  }

  /** A cell that holds no number gets a caveat. */
  public double number(int row, @Nullable Column column) {
    return read(row, column, Quantity::value);
  }

  /** As {@link #number}, for whole numbers. */
  public double count(int row, @Nullable Column column) {
    return read(row, column, Quantity::count);
  }

  /** As {@link #count}, for a number that fits a rank's. */
  public @Nullable Integer rank(int row, @Nullable Column column) {
    double rank = count(row, column);
    return rank < Integer.MAX_VALUE ? (int) rank : null;
  }

  /** Unknown also where the time has no unit. */
  public double seconds(int row, @Nullable Column column) {
    return number(row, column) * requireNonNullElse(Unit.seconds(unit(row, column)), Double.NaN);
  }

  public double microseconds(int row, @Nullable Column column) {
    return number(row, column)
        * (requireNonNullElse(Unit.seconds(unit(row, column)), Double.NaN) / 1e-6);
  }

  public double megabytesPerSecond(int row, @Nullable Column column) {
    return number(row, column)
        * requireNonNullElse(Unit.megabytesPerSecond(unit(row, column)), Double.NaN);
  }

  /** A message size; one without a unit is in bytes. */
  public double bytes(int row, @Nullable Column column) {
    double factor = requireNonNullElse(Unit.messageBytes(unit(row, column)), 1.0);
    return factor == 1 ? count(row, column) : Math.rint(number(row, column) * factor);
  }

  /** Whether any of its cells is a number. */
  public boolean isNumeric(Column column) {
    return rows.stream().anyMatch(row -> Quantity.of(row.get(column.index())) != null);
  }

  private double read(int row, @Nullable Column column, ToDoubleBiFunction<Quantity, Mark> how) {
    if (column == null) {
      return Double.NaN;
    }
    String cell = text(row, column);
    Quantity quantity = Quantity.of(cell);
    Mark mark = quantity != null && quantity.isAmbiguous() ? decimalMark(column) : Mark.UNKNOWN;
    double value = quantity == null ? Double.NaN : how.applyAsDouble(quantity, mark);
    if (Double.isNaN(value) && !NOT_AVAILABLE.matcher(cell).matches()) {
      String what = cell.isEmpty() ? "The empty cell" : Paste.excerpt(cell);
      String where = Paste.excerpt(String.join(" ", rows.get(row)));
      caveats.add(
          "%s under %s in the row %s is not a usable number, and was left out."
              .formatted(what, column.label(), where));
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
