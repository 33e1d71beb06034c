package org.laggard.explain.read;

import static java.util.regex.Pattern.CASE_INSENSITIVE;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.laggard.explain.model.Format;
import org.laggard.explain.model.Measure;
import org.laggard.explain.model.Reading;
import org.laggard.explain.model.Scene;
import org.laggard.explain.model.SizeRow;
import org.laggard.explain.model.SizeTable;
import org.laggard.explain.model.SizeTable.Kind;
import org.laggard.explain.read.text.Caveats;
import org.laggard.explain.read.text.Layout;
import org.laggard.explain.read.text.Sections;
import org.laggard.explain.read.text.TextTable;
import org.laggard.schemas.Units;

/** The OSU micro-benchmarks. Their MB has always been 10^6 bytes. */
final class OsuReader {
  private static final String TIME = "(?:avg|average)?latency|overall";
  private static final String RATE = ".*bandwidth|[a-z]*mb/s";
  private static final Layout BY_SIZE =
      Layout.byNumber("\\bSize\\b(?!:)", "size", TIME + "|" + RATE);

  /** A barrier has no sizes. */
  private static final Layout SIZELESS =
      Layout.byNumber("(?:Avg Latency|Overall) ?\\(", "avglatency|overall", ".*");

  private static final Pattern BANNER =
      Pattern.compile("\\bOSU[ -]((?:[\\w/-]+ ){1,12}?)Test\\b", CASE_INSENSITIVE);
  private static final Pattern OWN_HEADER =
      Pattern.compile("# ?Size\\s+(?:(?:Avg )?Latency ?\\(us|Bandwidth \\(MB|MB/s|Overall\\(us)");
  private static final Pattern DATATYPE = Pattern.compile("Datatype: (MPI_\\w+)");
  private static final Pattern PAIRS = Pattern.compile("pairs: (\\d{1,8})");
  private static final Pattern COLLECTIVE =
      Pattern.compile("(?i)reduce|gather|scatter|broadcast|bcast|all-?to-?all|barrier|neighbor");
  private static final Pattern START_UP =
      Pattern.compile(
          "nprocs: (\\d{1,9}), min: (\\d{1,9}) ms, max: (\\d{1,9}) ms, avg: (\\d{1,9}) ms");

  private OsuReader() {}

  static List<Reading> read(String text) {
    if (!BANNER.matcher(text).find() && !OWN_HEADER.matcher(text).find()) {
      return List.of();
    }
    Caveats caveats = new Caveats();
    List<SizeTable> tables = new ArrayList<>();
    String before = "";
    for (String test : Sections.startingAt(BANNER, text)) {
      tables.addAll(tablesOfOneTest(before, test, caveats));
      before = test;
    }
    START_UP.matcher(text).results().map(OsuReader::startUp).forEach(tables::add);
    return List.of(Curves.reading(Format.OSU, tables, caveats));
  }

  private static List<SizeTable> tablesOfOneTest(String before, String test, Caveats caveats) {
    List<TextTable> found = TextTable.find(test, BY_SIZE, caveats);
    if (found.isEmpty() && test.contains("Barrier")) {
      found = TextTable.find(test, SIZELESS, caveats);
    }
    String name = Sections.first(BANNER, test);
    Integer pairs = Sections.firstCount(PAIRS, test);
    List<SizeTable> tables = new ArrayList<>();
    for (TextTable table : found) {
      String title = name == null ? table.columns().get(1).label() : name.strip();
      String above = table.above(test.length());
      String datatype = found.size() > 1 ? Sections.first(DATATYPE, above) : null;
      title =
          title.replaceFirst("^MPI ", "")
              + (pairs == null ? "" : ", " + Units.count(pairs, "pair"));
      Kind kind = kind(title, table);
      title += datatype == null ? "" : ", " + datatype;
      Scene scene = Scene.of(before + above);
      tables.addAll(curves(table).tables(title, pairs == null ? null : 2 * pairs, kind, scene));
    }
    return tables;
  }

  private static SizeTable startUp(MatchResult line) {
    SizeRow row =
        SizeRow.EMPTY
            .with(Measure.MIN_MICROSECONDS, 1000 * Double.parseDouble(line.group(2)))
            .with(Measure.MAX_MICROSECONDS, 1000 * Double.parseDouble(line.group(3)))
            .with(Measure.MICROSECONDS, 1000 * Double.parseDouble(line.group(4)));
    return SizeTable.of("Init", Integer.valueOf(line.group(1)), Kind.COLLECTIVE, List.of(row));
  }

  private static Curves curves(TextTable table) {
    Curves curves = new Curves(table);
    for (int i = 0; i < table.size(); i++) {
      SizeRow row = Curves.benchmarkRow(table, i, table.column(TIME));
      double rate =
          row.has(Measure.BYTES) ? table.megabytesPerSecond(i, table.column(RATE)) : Double.NaN;
      curves.add(row.with(Measure.MEGABYTES_PER_SECOND, rate), "");
    }
    return curves;
  }

  private static Kind kind(String title, TextTable table) {
    if (COLLECTIVE.matcher(title).find()) {
      return Kind.COLLECTIVE;
    }
    if (table.column(TIME) == null) {
      return Kind.STREAM;
    }
    return title.matches("(?:MPI-\\w+ )?Latency") ? Kind.POINT_TO_POINT : Kind.UNKNOWN;
  }
}
