package org.laggard.explain;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.offline.Benchmark;
import org.laggard.analysis.offline.Format;
import org.laggard.analysis.offline.Measure;
import org.laggard.analysis.offline.Reading;
import org.laggard.analysis.offline.SizeRow;
import org.laggard.analysis.offline.SizeTable;
import org.laggard.analysis.offline.SizeTable.Kind;
import org.laggard.explain.text.Caveats;
import org.laggard.explain.text.Column;
import org.laggard.explain.text.Layout;
import org.laggard.explain.text.Sections;
import org.laggard.explain.text.Table;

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
    List<Table> found = Table.find(text, LAYOUT, caveats);
    if (found.isEmpty() && !VERSION.matcher(text).find()) {
      return List.of();
    }
    List<SizeTable> tables = new ArrayList<>();
    int previous = 0;
    for (Table table : found) {
      String title = readPreamble(text.substring(previous, table.start()));
      previous = table.start();
      tables.addAll(series(table).tables(title, ranks, kind()));
    }
    return List.of(new Reading(Format.IMB, new Benchmark(tables, false), caveats.toList()));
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

  private Series series(Table table) {
    Column size = table.column("bytes");
    Column time = table.column("t|tavg|tovrl");
    if (table.column("tovrl") != null && table.column("overlap") == null) {
      time = table.column("tpure");
    }
    List<SizeRow> rows = new ArrayList<>();
    List<String> groups = new ArrayList<>();
    for (int i = 0; i < table.size(); i++) {
      Double bytes = size == null ? null : table.bytes(i, size);
      if (size != null && bytes == null) {
        continue;
      }
      rows.add(
          SizeRow.EMPTY
              .with(Measure.BYTES, bytes)
              .with(Measure.MICROSECONDS, table.microseconds(i, time))
              .with(Measure.MIN_MICROSECONDS, table.microseconds(i, table.column("tmin")))
              .with(Measure.MAX_MICROSECONDS, table.microseconds(i, table.column("tmax")))
              .with(Measure.PURE_MICROSECONDS, table.microseconds(i, table.column("tpure")))
              .with(Measure.OVERLAP_PERCENT, table.number(i, table.column("overlap")))
              .with(Measure.MEGABYTES_PER_SECOND, table.number(i, table.column("mbytes/sec")))
              .with(Measure.MESSAGES_PER_SECOND, table.number(i, table.column("msg/sec"))));
      String group = table.text(i, table.column("group"));
      groups.add(group.isEmpty() ? "" : "group " + group);
    }
    rows.forEach(this::learnMegabyte);
    Series series = new Series(table);
    for (int i = 0; i < rows.size(); i++) {
      series.add(inDecimalMegabytes(rows.get(i)), groups.get(i));
    }
    return series;
  }

  /**
   * Old versions mean 2^20 bytes by Mbytes. The figures tell even without a banner: a rate is 1, 2
   * or 4 messages over the longest time, in one unit or the other.
   */
  private void learnMegabyte(SizeRow row) {
    Double rate = row.get(Measure.MEGABYTES_PER_SECOND);
    Double time =
        row.has(Measure.MAX_MICROSECONDS)
            ? row.get(Measure.MAX_MICROSECONDS)
            : row.get(Measure.MICROSECONDS);
    Double messages = row.get(Measure.MESSAGES_PER_SECOND);
    if (messages != null && messages >= 1000) {
      time = 1e6 / messages;
    } else if (time == null || time < 5) {
      return;
    }
    if (rate == null || rate < 5) {
      return;
    }
    double perIteration = rate * time / (double) row.bytes();
    for (int count : List.of(1, 2, 4)) {
      if (Math.abs(perIteration / count - 1) < 0.004) {
        binaryMegabytes = false;
      } else if (Math.abs(perIteration * MEBIBYTE_IN_MEGABYTES / count - 1) < 0.004) {
        binaryMegabytes = true;
      }
    }
  }

  private SizeRow inDecimalMegabytes(SizeRow row) {
    Double rate = row.get(Measure.MEGABYTES_PER_SECOND);
    if (rate == null || !binaryMegabytes) {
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
