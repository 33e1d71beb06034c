package org.laggard.explain.judge;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.laggard.explain.model.Measure;
import org.laggard.explain.model.SizeRow;
import org.laggard.explain.model.SizeTable;
import org.laggard.schemas.Units;

/**
 * A profiler's totals by message size, which mislead until they are divided by ranks and transfers.
 */
final class SizeTotals {
  private static final int ROWS_TOLD = 4;

  private SizeTotals() {}

  static SizeTable explain(
      SizeTable read, @Nullable Integer ranks, @Nullable Double wallSeconds, Draft draft) {
    boolean severalRuns =
        read.rows().stream().map(row -> row.get(Measure.NODES)).distinct().count() > 1;
    Integer sharedRanks = severalRuns ? null : ranks;
    Double sharedWall = severalRuns ? null : wallSeconds;
    List<SizeRow> rows =
        read.rows().stream().map(row -> divided(row, sharedRanks, sharedWall)).toList();
    SizeRow top =
        Collections.max(
            rows,
            Comparator.comparingDouble(
                row -> requireNonNullElse(row.get(Measure.SECONDS_SUMMED), 0.0)));
    if (!top.has(Measure.SECONDS_SUMMED)) {
      draft.note(
          "The table has no Time(sec) column, so it shows how many transfers there were, and not what they cost.");
    } else if (!severalRuns || top.bytes() > 0) {
      tellLargest(top, draft);
    }
    tellEmptyMessages(
        rows.stream().filter(row -> row.bytes() == 0 && row.has(Measure.MICROSECONDS)).toList(),
        draft);
    if (top.has(Measure.PERCENT_OF_MPI)) {
      draft.note("Time(%) is a share of MPI time, not of the run.");
    }
    if (severalRuns) {
      draft.note(
          "Time(sec) is summed over ranks. The rows are from different runs, so `--ranks` and `--wall` cannot apply to all: explain one run's rows with them for its time per rank.");
    } else if (top.has(Measure.SECONDS_SUMMED)) {
      askForFlags(top, draft);
    }
    return new SizeTable(read.title(), sharedRanks, read.kind(), rows, read.skipped());
  }

  /** The run's share in MPI, where a row gives its own share of both. */
  static void tellMpiShare(SizeTable table, Draft draft) {
    SizeRow row =
        table.rows().stream()
            .filter(r -> r.valueOf(Measure.PERCENT_OF_MPI) >= 1 && !r.has(Measure.RANKS))
            .findFirst()
            .orElse(SizeRow.EMPTY);
    double percent =
        100 * row.valueOf(Measure.PERCENT_OF_RUN) / row.valueOf(Measure.PERCENT_OF_MPI);
    if (percent <= 100) {
      draft.mpiPercent(percent);
      draft.note(
          "By that share, all MPI calls together take %s of the run.",
          Units.percent(percent / 100));
    }
  }

  private static SizeRow divided(
      SizeRow row, @Nullable Integer ranks, @Nullable Double wallSeconds) {
    double summed = row.valueOf(Measure.SECONDS_SUMMED);
    double each = 1e6 * summed / row.valueOf(Measure.TRANSFERS);
    double perRank =
        summed / (row.has(Measure.RANKS) || ranks == null ? row.valueOf(Measure.RANKS) : ranks);
    // A time printed as 0.00 is too short to divide, not nothing.
    return row.with(Measure.MICROSECONDS, summed > 0 ? each : null)
        .with(Measure.MEGABYTES_PER_SECOND, row.bytes() > 0 ? row.bytes() / each : null)
        .with(Measure.SECONDS_PER_RANK, perRank)
        .with(Measure.PERCENT_OF_RUN, wallSeconds == null ? null : 100 * perRank / wallSeconds);
  }

  private static void tellLargest(SizeRow row, Draft draft) {
    List<String> parts = new ArrayList<>();
    if (row.has(Measure.SECONDS_PER_RANK)) {
      parts.add(Units.preciseSeconds(row.valueOf(Measure.SECONDS_PER_RANK)) + " per rank");
    }
    if (row.has(Measure.PERCENT_OF_RUN)) {
      parts.add(Units.percent(row.valueOf(Measure.PERCENT_OF_RUN) / 100) + " of the run");
    }
    if (row.has(Measure.MICROSECONDS)) {
      parts.add(Units.microseconds(row.valueOf(Measure.MICROSECONDS)) + " per transfer");
    }
    if (row.has(Measure.MEGABYTES_PER_SECOND)) {
      parts.add(
          "about "
              + Units.number(row.valueOf(Measure.MEGABYTES_PER_SECOND))
              + " MB/s, waiting included");
    }
    draft.note(
        "The %s for messages of %s bytes is summed over all ranks, and is not elapsed time%s.",
        Units.preciseSeconds(row.valueOf(Measure.SECONDS_SUMMED)),
        Units.count(row.bytes()),
        parts.isEmpty() ? "" : ": it is " + String.join(", ", parts));
  }

  private static void tellEmptyMessages(List<SizeRow> rows, Draft draft) {
    if (rows.isEmpty()) {
      return;
    }
    List<String> each =
        rows.stream()
            .limit(ROWS_TOLD)
            .map(
                row ->
                    Units.microseconds(row.valueOf(Measure.MICROSECONDS))
                        + " each"
                        + (row.has(Measure.NODES)
                            ? " on " + Units.count((long) row.valueOf(Measure.NODES), "node")
                            : ""))
            .toList();
    draft.note(
        "APS books every receive as 0 bytes, so the 0-byte row is receive and wait time rather than empty messages: %s.",
        Units.list(each));
    draft.note(
        "The table cannot say how many messages were really empty, or how many crossed the network."
            + " `laggard run` shows true receive sizes, and traffic within and between nodes.");
  }

  private static void askForFlags(SizeRow row, Draft draft) {
    if (!row.has(Measure.SECONDS_PER_RANK)) {
      draft.note(
          "Give `--ranks` for the time per rank, and `--wall` as well for its share of the run.");
    } else if (!row.has(Measure.PERCENT_OF_RUN)) {
      draft.note("Give `--wall` for the share of the run.");
    } else if (row.valueOf(Measure.PERCENT_OF_RUN) > 100) {
      draft.note("That is longer than the run itself, so check `--ranks` and `--wall`.");
    }
  }
}
