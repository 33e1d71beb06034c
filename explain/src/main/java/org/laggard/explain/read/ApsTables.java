package org.laggard.explain.read;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.laggard.explain.model.Measure;
import org.laggard.explain.model.Profile;
import org.laggard.explain.model.SizeRow;
import org.laggard.explain.model.SizeTable;
import org.laggard.explain.model.SizeTable.Kind;
import org.laggard.explain.read.text.Caveats;
import org.laggard.explain.read.text.Column;
import org.laggard.explain.read.text.Layout;
import org.laggard.explain.read.text.Paste;
import org.laggard.explain.read.text.Quantity;
import org.laggard.explain.read.text.Sections;
import org.laggard.explain.read.text.TextTable;
import org.laggard.explain.read.text.Unit;

/** The tables of an APS report: by message size, by rank, by function, and by metric. */
final class ApsTables {
  private static final Layout SIZES =
      Layout.byNumber("(?:Message|Msg)[ _]?size", "(?:message|msg)size", "transfers|volume");
  private static final Layout RANKS =
      Layout.byNumber("\\bRank\\b(?! for| RANK)", "rank", "(?:mpi|collop)time");
  private static final Layout FUNCTIONS =
      Layout.byName("\\bFunction\\b", "function", "(?:MPI_)?[A-Z][a-z]\\w+", "time");
  private static final Layout METRICS =
      Layout.byName("Metric Name", "metricname", "MPI_(?:seconds|percent)", "metricvalue");
  private static final Pattern SPLIT_HEADING = Pattern.compile("\\bMPI\"?[;,\\t] *\"?Time\\(");
  private static final Pattern NODES =
      Pattern.compile("(?im)^(?:[^\\d\\n]{0,12})(\\d{1,6})[ -]nodes?\\W{0,3}$");
  private static final int CAPTION_LENGTH = 300;
  private static final String PERCENT = "%";

  final Set<Profile.Extent> extent = EnumSet.noneOf(Profile.Extent.class);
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
    if (Paste.hasElision(text)) {
      extent.add(Profile.Extent.ROWS_LEFT_OUT);
    }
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
    List<SizeRow> all = tables.stream().flatMap(List::stream).distinct().toList();
    boolean byNodes = !all.isEmpty() && all.stream().allMatch(row -> row.has(Measure.NODES));
    var kept = byNodes ? List.of(all) : Repeats.without(tables, List::stream);
    return kept.stream()
        .map(rows -> SizeTable.of("Message sizes", null, Kind.TOTALS, rows))
        .toList();
  }

  private static List<SizeRow> sizeRows(TextTable table, double nodesInCaption) {
    return IntStream.range(0, table.size())
        .mapToObj(i -> sizeRow(table, i))
        .filter(row -> row.has(Measure.BYTES))
        .map(row -> row.has(Measure.NODES) ? row : row.with(Measure.NODES, nodesInCaption))
        .distinct()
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
    List<TextTable> tables = TextTable.find(text, RANKS, caveats);
    String time =
        tables.stream().anyMatch(table -> table.column("mpitime") != null)
            ? "mpitime"
            : "colloptime";
    for (TextTable table : tables) {
      table.reportUnread();
      for (int i = 0; i < table.size(); i++) {
        double wall = table.seconds(i, table.column("(?:life|elapsed)time", Unit.TIME));
        double percent = table.number(i, table.column(time, PERCENT));
        double seconds = table.seconds(i, table.column(time, Unit.TIME));
        int rank = requireNonNullElse(table.rank(i, table.key()), -1);
        add(byRank, new Profile.Rank(rank, null, seconds, wall, percent, false));
      }
    }
    if (!byRank.isEmpty() && !time.equals("mpitime")) {
      extent.add(Profile.Extent.ONLY_COLLECTIVES);
    }
    if (byRank.isEmpty()) {
      TextTable.find(text, METRICS, caveats).forEach(table -> addMetrics(byRank, table));
    }
    return List.copyOf(byRank.values());
  }

  private void add(Map<Integer, Profile.Rank> byRank, Profile.Rank rank) {
    boolean whole = rank.rank() >= 0 && rank.mpiSeconds() >= 0;
    Profile.Rank earlier = whole ? byRank.putIfAbsent(rank.rank(), rank) : null;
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
          double seconds = table.number(row, value);
          double percent =
              percentRows.containsKey(rank)
                  ? table.number(percentRows.get(rank), value)
                  : Double.NaN;
          double wall = percent > 0 ? 100 * seconds / percent : Double.NaN;
          String host = node == null ? null : table.text(row, node);
          boolean marked = table.text(row, outlier).startsWith("Statistic");
          add(byRank, new Profile.Rank(rank, host, seconds, wall, percent, marked));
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
        String name = table.text(i, table.key()).replaceFirst("^(?!MPI_)", "MPI_");
        double each =
            table.seconds(i, table.column("time", Unit.TIME))
                / (ranks == null ? Double.NaN : ranks);
        calls.add(
            new Profile.Call(name, null, each, table.number(i, table.column("time", PERCENT))));
      }
    }
    return calls;
  }
}
