package org.laggard.explain.judge;

import java.util.List;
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
record BenchmarkAnalysis(Draft draft) {
  /** No RDMA fabric or shared memory takes this long over a small message. */
  private static final double KERNEL_MICROSECONDS = 15;

  /** A little over what gigabit Ethernet carries. */
  private static final double SLOW_LINK_MEGABYTES_PER_SECOND = 130;

  private static final double FAR_OVER = 3;
  private static final int SMALL_BYTES = 64;
  private static final int PLATEAU_BYTES = 1 << 16;
  private static final int LARGE_BYTES = 1 << 20;

  /** Beyond this many tables, only the remarkable ones get a sentence. */
  private static final int MOST_DESCRIBED = 3;

  Benchmark explain(Benchmark read, Hints hints) {
    var tables =
        read.tables().stream().map(t -> t.withRows(row -> complete(row, t.kind(), hints))).toList();
    Stream<Integer> ranks = tables.stream().map(SizeTable::ranks).filter(Objects::nonNull);
    draft.ranks(ranks.max(Integer::compare).orElse(null), hints);
    boolean compared =
        read.rivals() && tables.size() > 1 && tables.get(0).kind() != Kind.COLLECTIVE;
    if (compared) {
      new CurveComparison(draft).ofColumns(tables);
    }
    boolean few = tables.size() <= MOST_DESCRIBED;
    draft.noteIf(!few, "The file holds %d tables.", tables.size());
    for (SizeTable table : tables) {
      List<SizeRow> curve = Cliffs.curve(table);
      SizeRow first = table.rows().stream().findFirst().orElse(SizeRow.EMPTY);
      if (!curve.isEmpty() && ((few && !compared) || table.kind() == Kind.POINT_TO_POINT)) {
        describe(table, curve);
      }
      boolean brief = few && curve.size() < Cliffs.FEWEST_SIZES && first.has(Measure.BYTES);
      draft.noteIf(brief, "There are too few sizes to judge the shape of a curve.");
      new Cliffs(table, draft).judge();
      judgeOverlap(table);
      table.skipped().forEach(skipped -> draft.note(table.name() + ": " + why(skipped)));
      draft.noteIf(
          first.has(Measure.OVERLAP_PERCENT),
          "A non-blocking test's overall time includes computation; its pure time is the communication alone.");
      draft.noteIf(
          first.has(Measure.TIME),
          "The times have no unit, so they are only compared with each other; name it with `--unit`.");
    }
    return new Benchmark(tables, read.rivals());
  }

  private static SizeRow complete(SizeRow row, Kind kind, Hints hints) {
    if (row.has(Measure.TIME) && hints.unitSeconds() != null) {
      SizeRow size = SizeRow.EMPTY.with(Measure.BYTES, row.valueOf(Measure.BYTES));
      return size.with(Measure.MICROSECONDS, row.cost() * (hints.unitSeconds() / 1e-6));
    }
    return kind == Kind.POINT_TO_POINT && !row.has(Measure.MEGABYTES_PER_SECOND)
        ? row.with(Measure.MEGABYTES_PER_SECOND, row.valueOf(Measure.BYTES) / row.cost())
        : row;
  }

  private void describe(SizeTable table, List<SizeRow> curve) {
    SizeRow first = curve.get(0);
    SizeRow last = curve.get(curve.size() - 1);
    String ends =
        first.result()
            + first.at()
            + (curve.size() == 1 ? "" : " and " + last.result() + last.at());
    var rates = curve.stream().mapToDouble(row -> row.valueOf(Measure.MEGABYTES_PER_SECOND));
    double peak = rates.filter(rate -> rate > 0).max().orElse(0);
    String gigabits = Units.number(peak / 125) + " Gb/s";
    String bandwidth = " Bandwidth peaks at " + Units.rate(peak) + " (" + gigabits + ").";
    draft.note(
        "%s: %s.%s",
        table.name(), ends, peak > 0 && last.bytes() >= PLATEAU_BYTES ? bandwidth : "");
    boolean ping = table.kind() == Kind.POINT_TO_POINT && first.bytes() <= SMALL_BYTES;
    if (!ping || !(first.valueOf(Measure.MICROSECONDS) > KERNEL_MICROSECONDS)) {
      return;
    }
    if (last.bytes() >= LARGE_BYTES && peak < SLOW_LINK_MEGABYTES_PER_SECOND) {
      String summary =
          "%s shows a slow link: a latency of %s, and a plateau at %s."
              .formatted(table.name(), first.result(), gigabits);
      String advice = "These figures suit gigabit Ethernet, and not a faster fabric. ";
      advice += TransferAdvice.fallbackToTcp(MpiFamily.UNKNOWN);
      var evidence = new Evidence("peak bandwidth", peak, null, "MB/s", null);
      draft.raise(FindingKind.SLOW_TRANSFER, Severity.INFO, summary, evidence, advice);
    } else {
      draft.note(
          "A latency of %s is usual for TCP; InfiniBand or shared memory would take 2 µs or less.",
          first.result());
    }
  }

  /** Communication and computation one after the other would take their sum. */
  private void judgeOverlap(SizeTable table) {
    var over =
        table.rows().stream()
            .filter(row -> row.cost() > FAR_OVER * parts(row) + KERNEL_MICROSECONDS)
            .toList();
    if (2 * over.size() > table.rows().size()) {
      SizeRow row = over.get(0);
      String pure = Units.microseconds(row.valueOf(Measure.PURE_MICROSECONDS));
      String compute = Units.microseconds(row.valueOf(Measure.COMPUTE_MICROSECONDS));
      boolean files = table.title().matches("(?i).*(?:write|read).*");
      draft.raise(
          files ? FindingKind.SLOW_IO : FindingKind.SLOW_TRANSFER,
          Severity.WARNING,
          "%s takes %s overall%s, though its parts alone take %s (pure) and %s (CPU)."
              .formatted(table.name(), row.result(), row.at(), pure, compute),
          row.against(row.with(Measure.MICROSECONDS, parts(row)), "for its parts together"),
          "Something waits when the two overlap. See whether a progress or I/O thread shares its rank's core, and try the blocking call.");
    }
  }

  private static double parts(SizeRow row) {
    return row.valueOf(Measure.PURE_MICROSECONDS) + row.valueOf(Measure.COMPUTE_MICROSECONDS);
  }

  private static String why(SizeTable.Skipped skipped) {
    String at = " at " + Units.messageSize(skipped.bytes());
    return switch (Character.toLowerCase(skipped.reason().charAt(0))) {
      case 't' ->
          "time-out"
              + at
              + ". The run hit its time limit, so this size and larger ones were not measured; raise IMB's `-time`.";
      case 'o' ->
          "out-of-mem"
              + at
              + ". That size was skipped for lack of memory, and is unknown rather than zero; raise IMB's `-mem`.";
      default -> skipped.reason() + at + ", so that size was not measured.";
    };
  }
}
