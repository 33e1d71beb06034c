package org.laggard.explain.read;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.laggard.explain.model.Measure;
import org.laggard.explain.model.Profile;
import org.laggard.explain.model.SizeRow;
import org.laggard.explain.model.SizeTable;
import org.laggard.explain.read.text.Caveats;
import org.laggard.explain.read.text.Column;
import org.laggard.explain.read.text.Layout;
import org.laggard.explain.read.text.Quantity;
import org.laggard.explain.read.text.Sections;
import org.laggard.explain.read.text.TextTable;
import org.laggard.explain.read.text.Unit;

/** The tables of an APS report: by message size, by rank, by function, and by metric. */
final class ApsTables {
  private static final Layout SIZES =
      Layout.byNumber("(?:Message|Msg)[ _]?size", "(?:message|msg)size", "transfers|volume");
  private static final Layout RANKS =
      Layout.byNumber("\\bRank\\b(?! for| RANK)", "rank", "mpitime");
  private static final Layout FUNCTIONS =
      Layout.byName("\\bFunction\\b", "function", "(?:MPI_)?[A-Z][a-z]\\w+", "time");
  private static final Layout METRICS =
      Layout.byName("Metric Name", "metricname", "MPI_(?:seconds|percent)", "metricvalue");
  private static final Pattern SPLIT_HEADING = Pattern.compile("\\bMPI\"?[;,\\t] *\"?Time\\(");
  private static final Pattern NODES =
      Pattern.compile("(?im)^(?:[^\\d\\n]{0,12})(\\d{1,6})[ -]nodes?\\W{0,3}$");
  private static final int CAPTION_LENGTH = 300;
  private static final String PERCENT = "%";

  private final String text;
  private final Caveats caveats;

  ApsTables(String text, Caveats caveats) {
    // APS's CSV puts its delimiter inside two headings, and its metrics' names hold commas.
    this.text =
        SPLIT_HEADING
            .matcher(text)
            .replaceAll("MPI Time(")
            .replace("MPI Time, s", "MPI_seconds")
            .replace("MPI Time, % of Elapsed Time", "MPI_percent");
    this.caveats = caveats;
  }

  /** Tables under captions such as "4 nodes" are joined, as if that were one of their columns. */
  List<SizeTable> sizes() {
    List<List<SizeRow>> tables = new ArrayList<>();
    for (TextTable table : TextTable.find(text, SIZES, caveats)) {
      String above = table.above(CAPTION_LENGTH);
      table.reportUnread();
      List<SizeRow> rows = sizeRows(table, Quantity.parse(Sections.first(NODES, above)));
      if (!rows.isEmpty() && table.column("function") == null) {
        tables.add(rows);
      }
    }
    List<SizeRow> all = tables.stream().flatMap(List::stream).toList();
    boolean byNodes = !all.isEmpty() && all.stream().allMatch(row -> row.has(Measure.NODES));
    return (byNodes ? List.of(all) : tables)
        .stream()
            .map(
                rows ->
                    new SizeTable("Message sizes", null, SizeTable.Kind.TOTALS, rows, List.of()))
            .toList();
  }

  private static List<SizeRow> sizeRows(TextTable table, @Nullable Double nodesInCaption) {
    return IntStream.range(0, table.size())
        .mapToObj(i -> sizeRow(table, i))
        .filter(row -> row.has(Measure.BYTES))
        .map(row -> row.has(Measure.NODES) ? row : row.with(Measure.NODES, nodesInCaption))
        .toList();
  }

  private static SizeRow sizeRow(TextTable table, int i) {
    return SizeRow.EMPTY
        .with(Measure.NODES, table.count(i, table.column("(?:n|num|numberof)?nodes?")))
        .with(Measure.RANKS, table.count(i, table.column("(?:n|num|numberof)?(?:ranks|procs)|np")))
        .with(Measure.BYTES, table.bytes(i, table.key()))
        .with(Measure.TRANSFERS, table.count(i, table.column("transfers")))
        .with(Measure.SECONDS_SUMMED, table.seconds(i, table.column("time", Unit.TIME)))
        .with(Measure.PERCENT_OF_MPI, table.number(i, table.column("time", PERCENT)));
  }

  List<Profile.Rank> perRank() {
    Map<Integer, Profile.Rank> byRank = new TreeMap<>();
    for (TextTable table : TextTable.find(text, RANKS, caveats)) {
      table.reportUnread();
      Column mpi = table.column("mpitime", Unit.TIME);
      Column wall = table.column("(?:life|elapsed)time", Unit.TIME);
      Column percent = table.column("mpitime", PERCENT);
      for (int i = 0; i < table.size(); i++) {
        Integer rank = table.rank(i, table.key());
        Double seconds = table.seconds(i, mpi);
        if (rank != null && seconds != null) {
          add(
              byRank,
              new Profile.Rank(
                  rank, null, seconds, table.seconds(i, wall), table.number(i, percent), false));
        }
      }
    }
    if (byRank.isEmpty()) {
      TextTable.find(text, METRICS, caveats).forEach(table -> addMetrics(byRank, table));
    }
    return List.copyOf(byRank.values());
  }

  private void add(Map<Integer, Profile.Rank> byRank, Profile.Rank rank) {
    Profile.Rank earlier = byRank.putIfAbsent(rank.rank(), rank);
    if (earlier != null && !earlier.equals(rank)) {
      caveats.add(
          "Some ranks are listed twice, and the first was used: give each run its own file.");
    }
  }

  private void addMetrics(Map<Integer, Profile.Rank> byRank, TextTable table) {
    table.reportUnread();
    Column rankColumn = table.column("rank");
    Column value = table.column("metricvalue");
    Column node = table.column("nodename");
    Column outlier = table.column("outliertype");
    Map<Integer, Integer> secondsRows = new TreeMap<>();
    Map<Integer, Integer> percentRows = new HashMap<>();
    for (int i = 0; i < table.size(); i++) {
      Integer rank = table.rank(i, rankColumn);
      if (rank != null) {
        (table.text(i, table.key()).endsWith("seconds") ? secondsRows : percentRows).put(rank, i);
      }
    }
    secondsRows.forEach(
        (rank, row) -> {
          Double seconds = table.number(row, value);
          Integer percentRow = percentRows.get(rank);
          Double percent = percentRow == null ? null : table.number(percentRow, value);
          if (seconds != null) {
            Double wall = percent == null || percent == 0 ? null : 100 * seconds / percent;
            String host = node == null ? null : table.text(row, node);
            boolean marked = table.text(row, outlier).startsWith("Statistic");
            add(byRank, new Profile.Rank(rank, host, seconds, wall, percent, marked));
          }
        });
  }

  /** From the summary over all ranks. The tables of single ranks have a column of sizes. */
  List<Profile.Call> calls(@Nullable Integer ranks) {
    List<Profile.Call> calls = new ArrayList<>();
    for (TextTable table : TextTable.find(text, FUNCTIONS, caveats)) {
      if (table.column(".*size") != null || !calls.isEmpty()) {
        continue;
      }
      for (int i = 0; i < table.size(); i++) {
        Double summed = table.seconds(i, table.column("time", Unit.TIME));
        calls.add(
            new Profile.Call(
                table.text(i, table.key()).replaceFirst("^(?!MPI_)", "MPI_"),
                null,
                summed == null || ranks == null ? null : summed / ranks,
                table.number(i, table.column("time", PERCENT))));
      }
    }
    return calls;
  }
}
