package org.laggard.explain.read;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.laggard.explain.model.Benchmark;
import org.laggard.explain.model.Format;
import org.laggard.explain.model.Measure;
import org.laggard.explain.model.Reading;
import org.laggard.explain.model.Scene;
import org.laggard.explain.model.SizeRow;
import org.laggard.explain.model.SizeTable;
import org.laggard.explain.read.text.Caveats;
import org.laggard.explain.read.text.Column;
import org.laggard.explain.read.text.TextTable;
import org.laggard.schemas.UserError;

/** Gathers the rows of one table. A size that comes again belongs to a further run or group. */
final class Curves {
  private static final Pattern GAVE_UP =
      Pattern.compile("(?i)(?:\\d+ )?(\\d{1,15}) (time-?out|out-of-mem|int-overflow)\\b.*");

  private final List<List<SizeRow>> runs = new ArrayList<>();
  private final Set<List<?>> seen = new HashSet<>();
  private final List<String> names = new ArrayList<>();
  private final Map<Long, Integer> timesSeen = new HashMap<>();
  private final List<SizeTable.Skipped> skipped = new ArrayList<>();

  /** Takes the sizes that the tool gave up on, and reports the other rows that were not read. */
  Curves(TextTable table) {
    table.reportWrongData();
    for (String line : table.unread()) {
      Matcher gaveUp = GAVE_UP.matcher(line);
      if (gaveUp.matches()) {
        skipped.add(new SizeTable.Skipped(Long.parseLong(gaveUp.group(1)), gaveUp.group(2)));
      } else {
        table.reportUnread(line);
      }
    }
  }

  /** A row of IMB or OSU, but for its rate; empty where its size cannot be read. */
  static SizeRow benchmarkRow(TextTable table, int i, @Nullable Column time) {
    Column size = table.column("bytes|size");
    if (size != null && Double.isNaN(table.bytes(i, size))) {
      return SizeRow.EMPTY;
    }
    return SizeRow.EMPTY
        .with(Measure.BYTES, table.bytes(i, size))
        .with(Measure.MICROSECONDS, table.microseconds(i, time))
        .with(Measure.MIN_MICROSECONDS, table.microseconds(i, table.column("tmin|minlatency")))
        .with(Measure.MAX_MICROSECONDS, table.microseconds(i, table.column("tmax|maxlatency")))
        .with(Measure.PURE_MICROSECONDS, table.microseconds(i, table.column("tpure|purecomm")))
        .with(Measure.COMPUTE_MICROSECONDS, table.microseconds(i, table.column("tcpu|compute")))
        .with(Measure.OVERLAP_PERCENT, table.number(i, table.column("overlap")))
        .with(Measure.MESSAGES_PER_SECOND, table.number(i, table.column("msg/sec|messages/s")));
  }

  /** Leaves out a row that holds nothing but a size, or that is quoted again. */
  void add(SizeRow row, String runName) {
    if (row.figures().size() <= (row.has(Measure.BYTES) ? 1 : 0)
        || !seen.add(List.of(row, runName))) {
      return;
    }
    int run =
        runName.isEmpty()
            ? timesSeen.merge(row.bytes(), 1, Integer::sum) - 1
            : names.indexOf(runName);
    if (run < 0 || run >= runs.size()) {
      run = runs.size();
      runs.add(new ArrayList<>());
      names.add(runName.isEmpty() ? "run " + (run + 1) : runName);
    }
    if (runs.size() > ToolOutput.MOST_RUNS) {
      throw UserError.usage(
          "one table holds more than " + ToolOutput.MOST_RUNS + " runs, which is the limit");
    }
    runs.get(run).add(row);
  }

  List<SizeTable> tables(
      String title, @Nullable Integer printedRanks, SizeTable.Kind kind, Scene scene) {
    Integer ranks = printedRanks != null ? printedRanks : scene.ranks();
    List<SizeTable> tables = new ArrayList<>();
    for (int i = 0; i < Math.max(runs.size(), skipped.isEmpty() ? 0 : 1); i++) {
      String named = runs.size() <= 1 ? title : title + " (" + names.get(i) + ")";
      List<SizeRow> rows = runs.isEmpty() ? List.of() : runs.get(i);
      tables.add(new SizeTable(named, ranks, kind, rows, i == 0 ? skipped : List.of(), scene));
    }
    return tables;
  }

  static Reading reading(Format format, List<SizeTable> tables, Caveats caveats) {
    var benchmark =
        new Benchmark(Repeats.without(tables, SizeTable::facts), format == Format.SIZE_TABLE);
    return new Reading(format, benchmark, caveats.toList(), caveats.failures);
  }
}
