package org.laggard.report.content;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows under headings: {@code new Table().text("Call").number("Count").row("MPI_Send", 12)}. */
public final class Table implements Block {
  public enum Kind {
    TEXT,
    NUMBER,
    /** Sentences, which may be wrapped. Only for the last column. */
    PROSE
  }

  public record Column(String title, Kind kind) {}

  private final List<Column> columns = new ArrayList<>();
  private final List<List<Cell>> rows = new ArrayList<>();

  public Table text(String... titles) {
    return add(Kind.TEXT, titles);
  }

  public Table number(String... titles) {
    return add(Kind.NUMBER, titles);
  }

  public Table prose(String title) {
    return add(Kind.PROSE, title);
  }

  /** Each value is a {@link Cell}, null for unknown, or anything else to be shown as it prints. */
  public Table row(@Nullable Object... values) {
    if (values.length != columns.size()) {
      throw new IllegalArgumentException(values.length + " values for " + columns);
    }
    rows.add(Arrays.stream(values).map(Cell::of).toList());
    return this;
  }

  /** A list of labelled values, for {@link #fact}. */
  public static Table facts() {
    return new Table().text("").prose("");
  }

  /** Leaves out a value that is unknown or empty. */
  public Table fact(String label, @Nullable Object value) {
    return value == null || Cell.of(value).text().isBlank() ? this : row(label, value);
  }

  /** Leaves out the columns in which no value is known. */
  Table withoutUnknownColumns() {
    List<Integer> kept =
        IntStream.range(0, columns.size())
            .filter(i -> rows.stream().anyMatch(row -> !row.get(i).text().equals(Cell.UNKNOWN)))
            .boxed()
            .toList();
    Table narrower = new Table();
    kept.forEach(i -> narrower.columns.add(columns.get(i)));
    rows.forEach(row -> narrower.rows.add(kept.stream().map(row::get).toList()));
    return narrower;
  }

  public List<Column> columns() {
    return columns;
  }

  public List<List<Cell>> rows() {
    return rows;
  }

  /** A table whose titles are all empty is a list of labelled values. */
  public boolean hasHeadings() {
    return columns.stream().anyMatch(column -> !column.title().isEmpty());
  }

  private Table add(Kind kind, String... titles) {
    Arrays.stream(titles).forEach(title -> columns.add(new Column(title, kind)));
    return this;
  }
}
