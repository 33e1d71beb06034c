package org.laggard.explain.judge;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.laggard.analysis.detect.transfer.TransferAdvice;
import org.laggard.explain.model.Benchmark;
import org.laggard.explain.model.Hints;
import org.laggard.explain.model.Measure;
import org.laggard.explain.model.SizeRow;
import org.laggard.explain.model.SizeTable;
import org.laggard.explain.model.SizeTable.Kind;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.MpiFamily;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Units;

/** A benchmark's curves: latency, bandwidth, and what breaks them. */
final class BenchmarkAnalysis {
  /** No RDMA fabric or shared memory takes this long over a small message. */
  private static final double KERNEL_LATENCY_MICROSECONDS = 15;

  /** A little over what gigabit Ethernet carries. */
  private static final double SLOW_LINK_MEGABYTES_PER_SECOND = 130;

  private static final int SMALL_BYTES = 64;
  private static final int PLATEAU_BYTES = 1 << 16;
  private static final int LARGE_BYTES = 1 << 20;

  /** Beyond this many tables, only the remarkable ones get a sentence. */
  private static final int MOST_DESCRIBED = 3;

  private BenchmarkAnalysis() {}

  static Benchmark explain(Benchmark read, Hints hints, Draft draft) {
    List<SizeTable> tables =
        read.tables().stream()
            .map(table -> table.withRows(row -> complete(row, table.kind(), hints)))
            .toList();
    Stream<Integer> ranks = tables.stream().map(SizeTable::ranks).filter(Objects::nonNull);
    draft.ranks(ranks.max(Integer::compare).orElse(null), hints);
    if (read.rivals()) {
      CurveComparison.ofColumns(tables, draft);
    }
    boolean few = tables.size() <= MOST_DESCRIBED;
    if (!few) {
      draft.note("The file holds %d tables.", tables.size());
    }
    for (SizeTable table : tables) {
      List<SizeRow> curve = Cliffs.curve(table);
      boolean compared = read.rivals() && tables.size() > 1;
      if (!curve.isEmpty() && ((few && !compared) || table.kind() == Kind.POINT_TO_POINT)) {
        describe(table, curve, draft);
      }
      if (few
          && curve.size() < Cliffs.FEWEST_SIZES
          && curve.stream().anyMatch(row -> row.has(Measure.BYTES))) {
        draft.note("There are too few sizes to judge the shape of a curve.");
      }
      Cliffs.judge(table, draft);
      table.skipped().forEach(skipped -> draft.note(table.name() + ": " + why(skipped)));
      table.rows().stream().findFirst().ifPresent(row -> explainColumns(row, draft));
    }
    return new Benchmark(tables, read.rivals());
  }

  private static SizeRow complete(SizeRow row, Kind kind, Hints hints) {
    if (row.has(Measure.TIME) && hints.unitSeconds() != null) {
      return SizeRow.EMPTY
          .with(Measure.BYTES, row.get(Measure.BYTES))
          .with(Measure.MICROSECONDS, row.cost() * (hints.unitSeconds() / 1e-6));
    }
    return kind == Kind.POINT_TO_POINT && !row.has(Measure.MEGABYTES_PER_SECOND)
        ? row.with(Measure.MEGABYTES_PER_SECOND, row.valueOf(Measure.BYTES) / row.cost())
        : row;
  }

  private static void describe(SizeTable table, List<SizeRow> curve, Draft draft) {
    SizeRow first = curve.get(0);
    SizeRow last = curve.get(curve.size() - 1);
    String ends =
        Stream.of(first, last)
            .distinct()
            .map(row -> row.result() + (row.has(Measure.BYTES) ? " at " + row.size() : ""))
            .collect(joining(" and "));
    double peak =
        curve.stream()
            .mapToDouble(row -> row.valueOf(Measure.MEGABYTES_PER_SECOND))
            .filter(rate -> rate > 0)
            .max()
            .orElse(0);
    String bandwidth =
        peak == 0 || last.bytes() < PLATEAU_BYTES
            ? ""
            : " Bandwidth peaks at %s (%s Gb/s)."
                .formatted(Units.rate(peak), Units.number(peak / 125));
    draft.note("%s: %s.%s", table.name(), ends, bandwidth);
    if (table.kind() == Kind.POINT_TO_POINT && first.bytes() <= SMALL_BYTES) {
      judgeLink(
          table,
          first.valueOf(Measure.MICROSECONDS),
          last.bytes() >= LARGE_BYTES ? peak : Double.NaN,
          draft);
    }
  }

  private static void judgeLink(SizeTable table, double latency, double peak, Draft draft) {
    if (latency > KERNEL_LATENCY_MICROSECONDS && peak < SLOW_LINK_MEGABYTES_PER_SECOND) {
      draft.raise(
          FindingKind.SLOW_TRANSFER,
          Severity.INFO,
          "%s shows a slow link: a latency of %s, and a plateau at %s Gb/s."
              .formatted(table.name(), Units.microseconds(latency), Units.number(peak / 125)),
          new Evidence("peak bandwidth", peak, null, "MB/s", null),
          "These figures suit gigabit Ethernet, and not a faster fabric. "
              + TransferAdvice.fallbackToTcp(MpiFamily.UNKNOWN));
    } else if (latency > KERNEL_LATENCY_MICROSECONDS) {
      draft.note(
          "A latency of %s is usual for TCP; InfiniBand or shared memory would take 2 µs or less.",
          Units.microseconds(latency));
    }
  }

  private static String why(SizeTable.Skipped skipped) {
    String size = Units.messageSize(skipped.bytes());
    String reason = skipped.reason().toLowerCase(Locale.ROOT);
    if (reason.startsWith("time")) {
      return "time-out at %s. The run hit its time limit, so this size and larger ones were not measured; raise IMB's `-time`."
          .formatted(size);
    }
    return reason.startsWith("out")
        ? "out-of-mem at %s. That size was skipped for lack of memory, and is unknown rather than zero; raise IMB's `-mem`."
            .formatted(size)
        : "%s at %s, so that size was not measured.".formatted(reason, size);
  }

  private static void explainColumns(SizeRow row, Draft draft) {
    if (row.has(Measure.OVERLAP_PERCENT)) {
      draft.note(
          "A non-blocking test's overall time includes computation; its pure time is the communication alone.");
    }
    if (row.has(Measure.TIME)) {
      draft.note(
          "The times have no unit, so they are only compared with each other; name it with `--unit`.");
    }
  }
}
