package org.laggard.explain.answer;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import org.laggard.explain.model.Measure;
import org.laggard.explain.model.SizeRow;
import org.laggard.explain.model.SizeTable;
import org.laggard.report.content.Section;
import org.laggard.report.content.Table;
import org.laggard.schemas.Units;

/** A table by message size, with a bar for each row. */
final class CurvePlot {
  private static final int MOST_ROWS = 40;

  /** Bandwidth shows a cliff best; a profile's question is where the time went. */
  private static final List<Measure> PLOTTED =
      List.of(
          Measure.SECONDS_SUMMED,
          Measure.MEGABYTES_PER_SECOND,
          Measure.MICROSECONDS,
          Measure.TIME,
          Measure.TRANSFERS);

  private CurvePlot() {}

  static Section of(SizeTable sizes) {
    List<SizeRow> rows = sizes.rows().stream().limit(MOST_ROWS).toList();
    List<Measure> columns =
        Arrays.stream(Measure.values())
            .filter(m -> rows.stream().anyMatch(row -> row.has(m)))
            .toList();
    Measure plotted = PLOTTED.stream().filter(columns::contains).findFirst().orElse(Measure.BYTES);
    DoubleStream values = rows.stream().mapToDouble(row -> row.valueOf(plotted));
    var range = values.filter(value -> value > 0).summaryStatistics();
    // Times span many powers of ten, and would leave most bars empty.
    boolean logarithmic =
        (plotted == Measure.MICROSECONDS || plotted == Measure.TIME)
            && range.getMax() > 30 * range.getMin();
    DoubleUnaryOperator scale = value -> logarithmic ? Math.log(2 * value / range.getMin()) : value;
    int width = columns.size() > 5 ? 10 : 32;
    Table table =
        new Table()
            .number(columns.stream().map(Measure::heading).toArray(String[]::new))
            .text("(" + plotted.heading() + (logarithmic ? ", log scale)" : ")"));
    for (SizeRow row : rows) {
      List<@Nullable Object> cells = new ArrayList<>();
      columns.forEach(measure -> cells.add(cell(row, measure)));
      cells.add(
          Bars.of(
              scale.applyAsDouble(row.valueOf(plotted)),
              scale.applyAsDouble(range.getMax()),
              width));
      table.row(cells.toArray());
    }
    Section section = new Section(sizes.name()).show(table);
    int more = sizes.rows().size() - rows.size();
    return more > 0
        ? section.say("`--json` gives " + Units.count(more, "more row") + ".")
        : section;
  }

  static Section overview(List<SizeTable> tables) {
    Table table = new Table().text("Table").number("Ranks", "From", "µs", "To", "µs", "MB/s");
    for (SizeTable sizes : tables) {
      List<SizeRow> rows = sizes.rows().isEmpty() ? List.of(SizeRow.EMPTY) : sizes.rows();
      SizeRow first = rows.get(0);
      SizeRow last = rows.get(rows.size() - 1);
      table.row(
          sizes.title(),
          sizes.ranks(),
          cell(first, Measure.BYTES),
          cell(first, Measure.MICROSECONDS),
          cell(last, Measure.BYTES),
          cell(last, Measure.MICROSECONDS),
          cell(last, Measure.MEGABYTES_PER_SECOND));
    }
    return new Section("Smallest and largest size of each table (`--json` gives every row)")
        .show(table);
  }

  /** A figure keeps the two decimals that the tools print. */
  private static @Nullable String cell(SizeRow row, Measure measure) {
    double value = row.valueOf(measure);
    if (!row.has(measure)) {
      return null;
    }
    return switch (measure) {
      case NODES, RANKS, BYTES, TRANSFERS, MESSAGES_PER_SECOND -> Units.count(Math.round(value));
      default -> value > 0 && value < 0.1 ? Units.number(value) : Units.hundredths(value);
    };
  }
}
