package org.laggard.explain.judge;

import static java.util.Comparator.comparing;
import static org.laggard.explain.judge.Draft.ifKnown;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.laggard.explain.model.Measure;
import org.laggard.explain.model.Profile;
import org.laggard.explain.model.SizeRow;
import org.laggard.explain.model.SizeTable;
import org.laggard.schemas.Units;

/**
 * A profiler's totals by message size, which mislead until they are divided by ranks and transfers.
 */
final class SizeTotals {
  private static final int ROWS_TOLD = 4;

  private SizeTotals() {}

  static SizeTable explain(SizeTable read, Profile run, Draft draft) {
    boolean severalRuns =
        read.rows().stream().map(row -> row.valueOf(Measure.NODES)).distinct().count() > 1;
    Integer ranks = severalRuns ? null : run.ranks();
    double wall = severalRuns ? Double.NaN : run.wallSeconds();
    List<SizeRow> rows = read.rows().stream().map(row -> divided(row, ranks, wall)).toList();
    double limit = 100 * ProfileAnalysis.LONGER_THAN_THE_RUN;
    boolean impossible = rows.stream().anyMatch(row -> row.valueOf(Measure.PERCENT_OF_RUN) > limit);
    rows =
        impossible
            ? read.rows().stream().map(row -> divided(row, null, Double.NaN)).toList()
            : rows;
    SizeRow top =
        Collections.max(
            rows, comparing(r -> r.figures().getOrDefault(Measure.SECONDS_SUMMED, 0.0)));
    if (!top.has(Measure.SECONDS_SUMMED)) {
      draft.note(
          "The table has no Time(sec) column, so it shows how many transfers there were, and not what they cost.");
    } else if (!severalRuns || top.bytes() > 0) {
      tellLargest(top, draft);
    }
    tellEmptyMessages(
        rows.stream().filter(row -> row.bytes() == 0 && row.has(Measure.MICROSECONDS)).toList(),
        draft);
    draft.noteIf(
        top.has(Measure.PERCENT_OF_MPI), "Time(%%) is a share of MPI time, not of the run.");
    if (severalRuns) {
      draft.note(
          "Time(sec) is summed over ranks. The rows are from different runs, so `--ranks` and `--wall` cannot apply to all: explain one run's rows with them for its time per rank.");
    } else if (impossible) {
      draft.note(
          "Divided by the ranks, it would be longer than the run itself, so check `--ranks` and `--wall`.");
    } else if (top.has(Measure.SECONDS_SUMMED) && !top.has(Measure.SECONDS_PER_RANK)) {
      draft.note(
          "Give `--ranks` for the time per rank, and `--wall` as well for its share of the run.");
    } else if (top.has(Measure.SECONDS_SUMMED) && !top.has(Measure.PERCENT_OF_RUN)) {
      draft.note("Give `--wall` for the share of the run.");
    }
    return SizeTable.of(read.title(), ranks, read.kind(), rows);
  }

  /** The run's share in MPI, where a row gives its own share of both. */
  static void tellMpiShare(SizeTable table, Draft draft) {
    var shared = table.rows().stream().filter(r -> r.valueOf(Measure.PERCENT_OF_MPI) >= 1);
    SizeRow row = shared.filter(r -> !r.has(Measure.RANKS)).findFirst().orElse(SizeRow.EMPTY);
    double percent =
        100 * row.valueOf(Measure.PERCENT_OF_RUN) / row.valueOf(Measure.PERCENT_OF_MPI);
    if (percent <= 100) {
      draft.mpiPercent = percent;
      draft.note(
          "By that share, all MPI calls together take %s of the run.",
          Units.percent(percent / 100));
    }
  }

  private static SizeRow divided(SizeRow row, @Nullable Integer ranks, double wallSeconds) {
    double summed = row.valueOf(Measure.SECONDS_SUMMED);
    double each = 1e6 * summed / row.valueOf(Measure.TRANSFERS);
    double perRank =
        summed / (row.has(Measure.RANKS) || ranks == null ? row.valueOf(Measure.RANKS) : ranks);
    // A time printed as 0.00 is too short to divide, not nothing.
    return row.with(Measure.MICROSECONDS, summed > 0 ? each : Double.NaN)
        .with(Measure.MEGABYTES_PER_SECOND, row.bytes() > 0 ? row.bytes() / each : Double.NaN)
        .with(Measure.SECONDS_PER_RANK, perRank)
        .with(Measure.PERCENT_OF_RUN, 100 * perRank / wallSeconds);
  }

  private static void tellLargest(SizeRow row, Draft draft) {
    String parts =
        ifKnown(", {} per rank", row.valueOf(Measure.SECONDS_PER_RANK), Units::preciseSeconds)
            + ifKnown(", {} of the run", row.valueOf(Measure.PERCENT_OF_RUN) / 100, Units::percent)
            + ifKnown(", {} per transfer", row.valueOf(Measure.MICROSECONDS), Units::microseconds)
            + ifKnown(
                ", about {} MB/s, waiting included",
                row.valueOf(Measure.MEGABYTES_PER_SECOND),
                Units::number);
    draft.note(
        "The %s for messages of %s bytes is summed over all ranks, and is not elapsed time%s.",
        Units.preciseSeconds(row.valueOf(Measure.SECONDS_SUMMED)),
        Units.count(row.bytes()),
        parts.replaceFirst(",", ": it is"));
  }

  private static void tellEmptyMessages(List<SizeRow> rows, Draft draft) {
    if (rows.isEmpty()) {
      return;
    }
    List<String> each = new ArrayList<>();
    for (SizeRow row : rows.subList(0, Math.min(ROWS_TOLD, rows.size()))) {
      String on = ifKnown(" on {}", row.valueOf(Measure.NODES), n -> Units.count((long) n, "node"));
      each.add(row.result() + " each" + on);
    }
    draft.note(
        "APS books every receive as 0 bytes, so the 0-byte row is receive and wait time rather than empty messages: %s.",
        Units.list(each));
    draft.note(
        "The table cannot say how many messages were really empty, or how many crossed the network."
            + " `laggard run` shows true receive sizes, and traffic within and between nodes.");
  }
}
