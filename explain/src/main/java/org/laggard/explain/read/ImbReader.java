package org.laggard.explain.read;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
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
import org.laggard.explain.read.text.Sections;
import org.laggard.explain.read.text.TextTable;

/** The Intel MPI Benchmarks, and the Pallas benchmarks before them. */
final class ImbReader {
  private static final Layout LAYOUT =
      Layout.byNumber(
          "(?:Group\\s+)?#?bytes\\W+repetitions|#repetitions|#?repetitions\\W+t_",
          "bytes|repetitions",
          "t|t(?:avg|max|ovrl|pure)|mbytes/sec");
  private static final Pattern VERSION = Pattern.compile("MPI Benchmark(?:s| Suite) V?(\\d{1,4})");
  private static final Pattern NAME = Pattern.compile("Benchmarking ([\\w-]+)");
  private static final Pattern PROCESSES = Pattern.compile("processes *= *(\\d{1,9})");
  private static final Pattern GROUPS = Pattern.compile("(\\d{1,5}) groups of +(\\d{1,4}) proc");
  private static final Pattern MODE = Pattern.compile("MODE: ([A-Z-]+)");
  private static final Pattern COLLECTIVE =
      Pattern.compile("(?i)reduce|gather|scatter|bcast|alltoall|barrier");
  private static final double MEBIBYTE_IN_MEGABYTES = 1.048576;

  private final Caveats caveats = new Caveats();
  private String name = "IMB";
  private @Nullable Integer ranks;
  private boolean binaryMegabytes;

  private ImbReader() {}

  static List<Reading> read(String text) {
    return new ImbReader().readAll(text);
  }

  private List<Reading> readAll(String text) {
    List<TextTable> found = TextTable.find(text, LAYOUT, caveats);
    if (found.isEmpty() && !VERSION.matcher(text).find()) {
      return List.of();
    }
    List<SizeTable> tables = new ArrayList<>();
    Scene scene = null;
    for (TextTable table : found) {
      String above = table.above(text.length());
      String title = readPreamble(above);
      Scene own = Scene.of(above);
      scene = scene == null || !own.equals(Scene.of("")) ? own : scene;
      tables.addAll(curves(table).tables(title, ranks, kind(), scene));
    }
    return List.of(Curves.reading(Format.IMB, tables, caveats));
  }

  /** Takes what stands above a table, and gives the table's title. */
  private String readPreamble(String above) {
    Integer version = Sections.firstCount(VERSION, above);
    if (version != null) {
      binaryMegabytes = version < 2017;
    }
    // A benchmark that printed no table leaves its heading above the next one's.
    String own = above.substring(Math.max(0, above.lastIndexOf("Benchmarking ")));
    String named = Sections.first(NAME, own);
    Matcher groups = GROUPS.matcher(own);
    Integer processes = Sections.firstCount(PROCESSES, own);
    name = requireNonNullElse(named, name);
    String title = name;
    if (groups.find()) {
      ranks = Integer.parseInt(groups.group(1)) * Integer.parseInt(groups.group(2));
      title += ", groups of " + groups.group(2);
    } else if (named != null || processes != null) {
      ranks = processes;
    }
    String mode = Sections.first(MODE, own);
    return mode == null ? title : title + ", " + mode.toLowerCase(Locale.ROOT);
  }

  private Curves curves(TextTable table) {

    Column time = table.column("t|tavg|tovrl");
    if (table.column("tovrl") != null && table.column("overlap") == null) {
      time = table.column("tpure");
    }
    Column rate = table.column("mbytes/sec");
    List<SizeRow> rows = new ArrayList<>();
    for (int i = 0; i < table.size(); i++) {
      SizeRow row = Curves.benchmarkRow(table, i, time);
      rows.add(
          row.has(Measure.BYTES)
              ? row.with(Measure.MEGABYTES_PER_SECOND, table.number(i, rate))
              : row);
      learnMegabyte(rows.get(i));
    }
    Curves curves = new Curves(table);
    for (int i = 0; i < rows.size(); i++) {
      curves.add(
          inDecimalMegabytes(rows.get(i)),
          table.text(i, table.column("group")).replaceFirst(".+", "group $0"));
    }
    return curves;
  }

  /**
   * Old versions mean 2^20 bytes by Mbytes. The figures tell even without a banner: a rate is 1, 2
   * or 4 messages over the longest time, in one unit or the other.
   */
  private void learnMegabyte(SizeRow row) {
    double rate = row.valueOf(Measure.MEGABYTES_PER_SECOND);
    double time =
        row.valueOf(
            row.has(Measure.MAX_MICROSECONDS) ? Measure.MAX_MICROSECONDS : Measure.MICROSECONDS);
    double messages = row.valueOf(Measure.MESSAGES_PER_SECOND);
    // Smaller figures are mostly rounding.
    time = messages >= 1000 ? 1e6 / messages : time >= 5 ? time : Double.NaN;
    double perIteration = rate >= 5 ? rate * time / (double) row.bytes() : Double.NaN;
    for (int count : List.of(1, 2, 4)) {
      if (Math.abs(perIteration / count - 1) < 0.004) {
        binaryMegabytes = false;
      } else if (Math.abs(perIteration * MEBIBYTE_IN_MEGABYTES / count - 1) < 0.004) {
        binaryMegabytes = true;
      }
    }
  }

  private SizeRow inDecimalMegabytes(SizeRow row) {
    double rate = row.valueOf(Measure.MEGABYTES_PER_SECOND);
    if (Double.isNaN(rate) || !binaryMegabytes) {
      return row;
    }
    caveats.add(
        "This version of IMB means 2^20 bytes by Mbytes. Rates here are in MB of 10^6 bytes,"
            + " so they are 4.9% above those printed.");
    return row.with(Measure.MEGABYTES_PER_SECOND, rate * MEBIBYTE_IN_MEGABYTES);
  }

  private Kind kind() {
    if (COLLECTIVE.matcher(name).find()) {
      return Kind.COLLECTIVE;
    }
    if (name.matches("(?:Multi-)?(?:Uni|Bi)band\\w*")) {
      return Kind.STREAM;
    }
    return name.startsWith("PingPong") ? Kind.POINT_TO_POINT : Kind.UNKNOWN;
  }
}
