package org.laggard.explain.read;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.laggard.explain.model.Format;
import org.laggard.explain.model.Measure;
import org.laggard.explain.model.Reading;
import org.laggard.explain.model.Scene;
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
record SizeTableReader(String text, TextTable table) {
  private static final Layout LAYOUT =
      Layout.byNumber(
          "(?=[mpbdsln])(?<![a-z\\d]|\\d )(?:(?:msg|message|packet|buffer|data|transfer)[ _.]?)?(?:size|length|len|n?bytes)(?![a-z=]|:? \\d)",
          "(?:msg|message|packet|buffer|data|transfer)?(?:size|length|len|n?bytes)|message|msg",
          ".*");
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

  private static final Pattern CLAUSE_END = Pattern.compile("[\\n;,]|\\. |\\b(?:and|but|while)\\b");
  private static final Pattern POLLING_CODE =
      Pattern.compile("(?i)(?:MPI_|\\.)(?:Test(?:all|any|some)?|Iprobe) ?\\(");
  private static final Pattern FIELD =
      Pattern.compile(
          "\\b([A-Za-z][A-Za-z_ .]{0,30}+(?:[(\\[][^)\\]]{1,12}[)\\]])?) *[:=]\\s*(%s(?: ?%s\\b)?)"
              .formatted(Quantity.NUMBER, Unit.ANY));
  private static final Pattern GPU_RANK = Pattern.compile("Rank\\s+\\d+\\s.{0,12}Pid");

  static List<Reading> read(String text) {
    List<Reading> readings = tables(text);
    return readings.isEmpty() ? tables(Sideways.upright(text, LAYOUT)) : readings;
  }

  /**
   * Lines such as "1024 bytes took 12 us" or "Size (B): 8, Time (s): 2e-6". Unlike prose, they
   * share their words.
   */
  static List<Reading> readSentences(String text) {
    Map<String, Set<String>> sentences = new LinkedHashMap<>();
    for (Matcher line = LINE.matcher(text); line.find(); ) {
      int first = line.group(1) != null ? 1 : 3;
      String size = line.group(first) + requireNonNullElse(line.group(first + 1), "");
      String heading = "#" + line.group(5).replaceAll("\\P{L}+", " ").strip() + "\nsize\ttime";
      sentences
          .computeIfAbsent(heading, unused -> new LinkedHashSet<>())
          .add(size + "\t" + line.group(6) + line.group(7));
    }
    Map<String, Set<String>> fields = new LinkedHashMap<>();
    for (String line :
        text.lines().filter(one -> one.contains(":") || one.contains("=")).toList()) {
      List<MatchResult> found = FIELD.matcher(line).results().toList();
      IntFunction<String> joined =
          group -> found.stream().map(field -> field.group(group)).collect(joining("\t"));
      fields.computeIfAbsent(joined.apply(1), unused -> new LinkedHashSet<>()).add(joined.apply(2));
    }
    List<Reading> readings = tables(asTables(sentences));
    return readings.isEmpty() ? tables(asTables(fields)) : readings;
  }

  private static String asTables(Map<String, Set<String>> rowsByHeading) {
    return rowsByHeading.entrySet().stream()
        .filter(
            table ->
                table.getValue().stream().map(row -> row.split("\t", 2)[0]).distinct().count() > 1)
        .map(table -> table.getKey() + "\n" + String.join("\n", table.getValue()) + "\n")
        .collect(joining());
  }

  private static List<Reading> tables(String text) {
    return TextTable.find(text, LAYOUT, Caveats::new).stream()
        .flatMap(table -> new SizeTableReader(text, table).read().stream())
        .toList();
  }

  private Optional<Reading> read() {
    String caption = table.above(200);
    List<Column> results = results(CAPTION.matcher(caption).find());
    String captionUnit = requireNonNullElse(Sections.first(CAPTION_UNIT, caption), "");
    String above = table.above(text.length());
    Scene scene = Scene.of(above);
    // nccl-tests lists its ranks, and has a column of bus bandwidth.
    int gpus = (int) GPU_RANK.matcher(above).results().count();
    List<SizeTable> curves = new ArrayList<>();
    for (Column column : results) {
      Kind kind =
          table.column("busbw") != null
              ? Kind.COLLECTIVE
              : polls(column, results) ? Kind.POLLED : Kind.UNKNOWN;
      curves.addAll(
          curves(column, captionUnit).tables(column.label(), gpus > 0 ? gpus : null, kind, scene));
    }
    return results.isEmpty()
        ? Optional.empty()
        : Optional.of(Curves.reading(Format.SIZE_TABLE, curves, table.caveats));
  }

  /** The columns of times, else those of rates, else all under a caption that speaks of time. */
  private List<Column> results(boolean captioned) {
    if (table.size() == 0) {
      table.reportUnread();
      return table.column(Column.TIMED) == null ? List.of() : List.of(table.key());
    }
    List<Column> numeric =
        table.columns().stream()
            .filter(column -> !column.equals(table.key()) && !column.name().matches(NOT_A_RESULT))
            .filter(column -> table.isNumeric(column) && !column.label().isEmpty())
            .toList();
    List<Predicate<Column>> choices =
        List.of(
            column -> Unit.seconds(table.unit(column)) != null,
            column -> column.name().matches(Column.TIMED) && table.unit(column).isEmpty(),
            column -> Unit.megabytesPerSecond(table.unit(column)) != null,
            column ->
                table.unit(column).isEmpty() && (captioned || table.key().name().matches("m.*")));
    var found = choices.stream().map(choice -> numeric.stream().filter(choice).toList());
    List<Column> chosen = found.filter(columns -> !columns.isEmpty()).findFirst().orElse(List.of());
    List<Column> central =
        chosen.stream().filter(c -> !STATISTIC.matcher(c.name()).matches() && !isTotal(c)).toList();
    return central.isEmpty() ? chosen : central;
  }

  private static boolean isTotal(Column column) {
    return column.name().contains("total");
  }

  private Curves curves(Column column, String captionUnit) {
    Curves curves = new Curves(table);
    String unit = table.unit(column);
    List<Column> variants = table.columns().stream().filter(c -> !table.isNumeric(c)).toList();
    for (int i = 0; i < table.size(); i++) {
      int row = i;
      double bytes = table.bytes(i, table.key());
      if (bytes >= 0 && !isLike(table.unit(i, column), unit)) {
        table.caveats.add(
            "%s under %s was left out: it lacks the kind of unit that the others have."
                .formatted(Paste.excerpt(table.text(i, column)), column.label()));
      } else if (bytes >= 0) {
        remarkOnSize(i, bytes);
        String variant =
            variants.stream().map(c -> table.text(row, c)).collect(joining(" ")).strip();
        curves.add(result(i, column, captionUnit).with(Measure.BYTES, bytes), variant);
      }
    }
    return curves;
  }

  private static boolean isLike(String unit, String other) {
    return unit.equals(other)
        || (Unit.seconds(unit) != null && Unit.seconds(other) != null)
        || (Unit.megabytesPerSecond(unit) != null && Unit.megabytesPerSecond(other) != null);
  }

  /** A time, with the rate in the column after it; or a rate. */
  private SizeRow result(int i, Column column, String captionUnit) {
    String unit = table.unit(i, column);
    var next = table.columns().stream().skip(column.index()).limit(2);
    Column rate =
        next.filter(c -> Unit.megabytesPerSecond(table.unit(i, c)) != null)
            .findFirst()
            .orElse(null);
    SizeRow row =
        SizeRow.EMPTY.with(Measure.MEGABYTES_PER_SECOND, table.megabytesPerSecond(i, rate));
    if (Unit.megabytesPerSecond(unit) != null) {
      return row;
    }
    double time = table.number(i, column);
    if (time >= 0 && isTotal(column)) {
      double count = table.count(i, table.column(COUNTED));
      String how =
          count >= 0
              ? " was divided by the count in its row."
              : " may cover many transfers, and no column counts them.";
      table.caveats.add(column.label() + how);
      time /= count >= 0 ? count : 1;
    }
    Double seconds = Unit.seconds(unit.isEmpty() ? captionUnit : unit);
    return seconds == null
        ? row.with(Measure.TIME, time)
        : row.with(Measure.MICROSECONDS, time * (seconds / 1e-6));
  }

  private void remarkOnSize(int row, double bytes) {
    String unit = table.unit(row, table.key());
    Double factor = Unit.messageBytes(unit);
    if (factor == null && !unit.isEmpty()) {
      throw UserError.usage("its sizes are in %s, not in bytes".formatted(Paste.excerpt(unit)));
    } else if (factor == null) {
      table.caveats.add("Sizes without a unit were read as bytes.");
    } else if (bytes > 0 && !factor.equals(Unit.bytes(unit))) {
      table.caveats.add(
          "In sizes, %s was read as %s bytes.".formatted(unit, Units.count(factor.longValue())));
    }
  }

  /**
   * Whether its name says that it polls, or a clause that names it, or a listing under its name.
   */
  private boolean polls(Column column, List<Column> all) {
    if (POLLING.matcher(column.label()).find() && !column.name().matches("test\\w?")) {
      return true;
    }
    Pattern named = Pattern.compile("(?i)\\b" + Pattern.quote(column.label()) + "\\b");
    Pattern headings =
        Pattern.compile(all.stream().map(SizeTableReader::heading).collect(joining("|")));
    Pattern own = Pattern.compile(heading(column));
    boolean said =
        CLAUSE_END
            .splitAsStream(column.label().length() > 1 ? text : "")
            .filter(POLLING_CALL.asPredicate().and(named.asPredicate()))
            .anyMatch(clause -> !all.stream().allMatch(other -> clause.contains(other.label())));
    Stream<String> listings = Sections.startingAt(headings, text).stream();
    return said
        || listings
            .flatMap(one -> own.splitAsStream(one).skip(1))
            .anyMatch(POLLING_CODE.asPredicate());
  }

  /** "CODE C" may be headed "// Code C (polling):", "Version C:" or "C)". */
  private static String heading(Column column) {
    String mark = Pattern.quote(column.label().replaceFirst("^.* (?=\\w$)", ""));
    return "(?im)^[^\\w\\n]*+(?:[a-z]+ ){0,2}?"
        + mark
        + "(?:[^\\w\\n]*+$|[ ,].{0,80}:$|[:)]| [(-])";
  }
}
