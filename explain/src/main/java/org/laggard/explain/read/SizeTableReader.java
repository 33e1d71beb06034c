package org.laggard.explain.read;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.laggard.explain.model.Benchmark;
import org.laggard.explain.model.Format;
import org.laggard.explain.model.Measure;
import org.laggard.explain.model.Reading;
import org.laggard.explain.model.SizeRow;
import org.laggard.explain.model.SizeTable;
import org.laggard.explain.model.SizeTable.Kind;
import org.laggard.explain.read.text.Caveats;
import org.laggard.explain.read.text.Column;
import org.laggard.explain.read.text.Layout;
import org.laggard.explain.read.text.Paste;
import org.laggard.explain.read.text.Quantity;
import org.laggard.explain.read.text.Sections;
import org.laggard.explain.read.text.Sideways;
import org.laggard.explain.read.text.TextTable;
import org.laggard.explain.read.text.Unit;
import org.laggard.schemas.Units;
import org.laggard.schemas.UserError;

/** Anyone's table of times or rates by message size. Each column of them becomes a curve. */
final class SizeTableReader {
  private static final Layout LAYOUT =
      Layout.byNumber(
          "(?=[mpbdsln])(?<![a-z\\d]|\\d )(?:(?:msg|message|packet|buffer|data)[ _.]?)?(?:size|length|len|n?bytes)(?![a-z=]|:? \\d)",
          "(?:msg|message|packet|buffer|data)?(?:size|length|len|n?bytes)|message|msg",
          ".*");
  private static final String TIMED = ".*(?:time|lat|duration|elapsed|rtt).*|t";
  private static final String COUNTED =
      "n|#|.*(?:iter|rep(?:s|eat|etit)|count|loops|samples|trials).*";
  private static final String NOT_A_RESULT =
      COUNTED
          + "|.*(?:std|dev|err|var$|speedup|ratio$).*|(?:n|num)?(?:ranks?|nodes?|procs)|np|run|trial";
  private static final Pattern STATISTIC = Pattern.compile("t?(?:min|max|p\\d\\d).*|.*(?:min|max)");
  private static final Pattern CAPTION =
      Pattern.compile("(?i)\\b(?:times?|timings?|latenc\\w+)\\b");
  private static final Pattern CAPTION_UNIT =
      Pattern.compile(
          "(?i)\\b(?:times?|timings?|latenc\\w+)(?: \\w+){0,3}?,? (?:\\(in |in |[(\\[])("
              + Unit.TIME
              + ")\\b");
  private static final Pattern POLLING = Pattern.compile("(?i)test(?!ed|ing)|poll|iprobe");
  private static final Pattern POLLING_CALL = Pattern.compile("(?i)MPI_Test|MPI_Iprobe|\\bpoll");
  private static final Pattern LINE =
      Pattern.compile(
          "(?i)(?=[sbl\\d])(?:\\b(?:size|bytes|length)[ =:]+(\\d{1,15})(?: ?(%1$s)\\b)?|(?<![\\w.,])(\\d{1,15}) ?(%1$s)\\b)([^\\n]{0,60}?)(?<![\\w.,-])(%2$s) ?(%3$s)\\b"
              .formatted(Unit.SIZE, Quantity.NUMBER, Unit.TIME));

  private final String text;
  private final Caveats caveats = new Caveats();

  private SizeTableReader(String text) {
    this.text = text;
  }

  static List<Reading> read(String text) {
    List<Reading> readings = new SizeTableReader(text).tables();
    return readings.isEmpty()
        ? new SizeTableReader(Sideways.upright(text, LAYOUT)).tables()
        : readings;
  }

  static List<Reading> readSentences(String text) {
    return read(asTable(text));
  }

  /** Lines such as "1024 bytes took 12 us", as a table. Unlike prose, they share their words. */
  private static String asTable(String text) {
    Map<String, List<String>> rowsByWording = new LinkedHashMap<>();
    for (Matcher line = LINE.matcher(text); line.find(); ) {
      int first = line.group(1) != null ? 1 : 3;
      String size = line.group(first) + requireNonNullElse(line.group(first + 1), "");
      rowsByWording
          .computeIfAbsent(
              line.group(5).replaceAll("\\P{L}+", " ").strip(), wording -> new ArrayList<>())
          .add(size + "\t" + line.group(6) + line.group(7) + "\n");
    }
    return rowsByWording.values().stream()
        .filter(
            rows ->
                rows.stream().map(row -> row.substring(0, row.indexOf('\t'))).distinct().count()
                    > 1)
        .map(rows -> "size\ttime\n" + String.join("", rows))
        .collect(joining());
  }

  private List<Reading> tables() {
    List<SizeTable> curves = new ArrayList<>();
    int tablesRead = 0;
    for (TextTable table : TextTable.find(text, LAYOUT, caveats)) {
      String above = table.above(200);
      List<Column> results = results(table, CAPTION.matcher(above).find());
      String captionUnit = requireNonNullElse(Sections.first(CAPTION_UNIT, above), "");
      results.forEach(column -> curves.addAll(curves(table, column, captionUnit)));
      tablesRead += results.isEmpty() ? 0 : 1;
    }
    return tablesRead == 0
        ? List.of()
        : List.of(
            new Reading(
                Format.SIZE_TABLE, new Benchmark(curves, tablesRead == 1), caveats.toList()));
  }

  /** The columns of times, else those of rates, else all under a caption that speaks of time. */
  private List<Column> results(TextTable table, boolean captioned) {
    if (table.size() == 0) {
      table.reportUnread();
      return table.column(TIMED) == null ? List.of() : List.of(table.key());
    }
    List<Column> numeric =
        table.columns().stream()
            .filter(column -> !column.equals(table.key()) && !column.name().matches(NOT_A_RESULT))
            .filter(column -> table.isNumeric(column) && !column.label().isEmpty())
            .toList();
    List<Predicate<Column>> choices =
        List.of(
            column -> Unit.seconds(table.unit(column)) != null,
            column -> column.name().matches(TIMED) && table.unit(column).isEmpty(),
            column -> Unit.megabytesPerSecond(table.unit(column)) != null,
            column ->
                table.unit(column).isEmpty() && (captioned || table.key().name().matches("m.*")));
    List<Column> chosen =
        choices.stream()
            .map(choice -> numeric.stream().filter(choice).toList())
            .filter(columns -> !columns.isEmpty())
            .findFirst()
            .orElse(List.of());
    List<Column> central =
        chosen.stream().filter(c -> !STATISTIC.matcher(c.name()).matches() && !isTotal(c)).toList();
    return central.isEmpty() ? chosen : central;
  }

  private static boolean isTotal(Column column) {
    return column.name().contains("total");
  }

  private List<SizeTable> curves(TextTable table, Column column, String captionUnit) {
    Curves curves = new Curves(table);
    String unit = table.unit(column);
    Column variant =
        table.columns().stream()
            .filter(c -> table.size() > 0 && !table.isNumeric(c) && !table.text(0, c).isEmpty())
            .findFirst()
            .orElse(null);
    for (int i = 0; i < table.size(); i++) {
      Double bytes = table.bytes(i, table.key());
      if (bytes != null && !isLike(table.unit(i, column), unit)) {
        caveats.add(
            "%s under %s was left out: it lacks the kind of unit that the others have."
                .formatted(Paste.excerpt(table.text(i, column)), column.label()));
      } else if (bytes != null) {
        remarkOnSize(table, i, bytes);
        SizeRow row = SizeRow.EMPTY.with(Measure.BYTES, bytes);
        curves.add(withResult(row, table, i, column, captionUnit), table.text(i, variant));
      }
    }
    return curves.tables(column.label(), null, polls(column) ? Kind.POLLED : Kind.UNKNOWN);
  }

  private static boolean isLike(String unit, String other) {
    return unit.equals(other)
        || (Unit.seconds(unit) != null && Unit.seconds(other) != null)
        || (Unit.megabytesPerSecond(unit) != null && Unit.megabytesPerSecond(other) != null);
  }

  private SizeRow withResult(
      SizeRow row, TextTable table, int i, Column column, String captionUnit) {
    String unit = table.unit(i, column);
    if (Unit.megabytesPerSecond(unit) != null) {
      return row.with(Measure.MEGABYTES_PER_SECOND, table.megabytesPerSecond(i, column));
    }
    Double time = table.number(i, column);
    if (time != null && isTotal(column)) {
      Double count = table.count(i, table.column(COUNTED));
      caveats.add(
          column.label()
              + (count == null
                  ? " may cover many transfers, and no column counts them."
                  : " was divided by the count in its row."));
      time = count == null ? time : time / count;
    }
    Double seconds = Unit.seconds(unit.isEmpty() ? captionUnit : unit);
    return time == null || seconds == null
        ? row.with(Measure.TIME, time)
        : row.with(Measure.MICROSECONDS, time * (seconds / 1e-6));
  }

  private void remarkOnSize(TextTable table, int row, double bytes) {
    String unit = table.unit(row, table.key());
    Double factor = Unit.messageBytes(unit);
    if (factor == null && !unit.isEmpty()) {
      throw UserError.usage("its sizes are in %s, not in bytes".formatted(Paste.excerpt(unit)));
    } else if (factor == null) {
      caveats.add("Sizes without a unit were read as bytes.");
    } else if (bytes > 0 && !factor.equals(Unit.bytes(unit))) {
      caveats.add(
          "In sizes, %s was read as %s bytes.".formatted(unit, Units.count(factor.longValue())));
    }
  }

  /** Whether the column's name says that it polls, or a clause that names it and no other does. */
  private boolean polls(Column column) {
    if (POLLING.matcher(column.label()).find() && !column.name().matches("test\\w?")) {
      return true;
    }
    Pattern named = Pattern.compile("(?i)\\b" + Pattern.quote(column.label()) + "\\b");
    return column.label().length() > 1
        && Pattern.compile("[\\n;,]|\\. |\\b(?:and|but|while)\\b")
            .splitAsStream(text)
            .anyMatch(
                clause -> POLLING_CALL.matcher(clause).find() && named.matcher(clause).find());
  }
}
