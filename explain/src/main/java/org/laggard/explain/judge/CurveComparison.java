package org.laggard.explain.judge;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.laggard.analysis.detect.polling.PollingDetector;
import org.laggard.analysis.detect.transfer.SlowTransferDetector;
import org.laggard.analysis.detect.transfer.TransferAdvice;
import org.laggard.explain.model.Benchmark;
import org.laggard.explain.model.Measure;
import org.laggard.explain.model.SizeRow;
import org.laggard.explain.model.SizeTable;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.MpiFamily;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Units;

/**
 * Compares curves that measure the same thing, each with the fastest.
 *
 * <p>Two runs of a benchmark differ by chance at single sizes. A curve is slower when it takes a
 * quarter more at most sizes, or twice as long at two in a row.
 */
final class CurveComparison {
  private static final double SLOWER = 1.25;
  private static final double MUCH_SLOWER = 2;
  private static final long REFERENCE_BYTES = 1 << 20;

  private static final String UNKNOWN_CAUSE =
      "The table does not say how these differ; `laggard run` on each shows transfers by how they complete."
          + " If the slower one loops on `MPI_Test`, the difference is the cost of polling. "
          + PollingDetector.ADVICE;

  /** The two curves at one size. */
  private record Pair(SizeRow row, SizeRow base) {
    double ratio() {
      return row.cost() / base.cost();
    }
  }

  private CurveComparison() {}

  /** The columns of one table. */
  static void ofColumns(List<SizeTable> columns, Draft draft) {
    compare(columns.stream().map(table -> new Named<>(table.title(), table)).toList(), "", draft);
  }

  /** Tables of the same title and ranks, in one file or in several. */
  static void ofRuns(List<Named<Benchmark>> runs, Draft draft) {
    Map<String, List<Named<SizeTable>>> alike = new LinkedHashMap<>();
    for (Named<Benchmark> run : runs) {
      Map<String, Integer> repeats = new HashMap<>();
      for (SizeTable table : run.value().tables()) {
        int repeat = repeats.merge(table.name(), 1, Integer::sum);
        String name = repeat == 1 ? run.name() : "%s (repeat %d)".formatted(run.name(), repeat);
        alike
            .computeIfAbsent(table.name(), title -> new ArrayList<>())
            .add(new Named<>(name, table));
      }
    }
    alike.forEach((title, tables) -> compare(tables, title + ": ", draft));
    if (runs.size() > 1 && alike.values().stream().allMatch(tables -> tables.size() == 1)) {
      ofUnlikeRuns(runs, draft);
    }
  }

  /** OSU's latency test and IMB's PingPong measure the same, and people name columns freely. */
  private static void ofUnlikeRuns(List<Named<Benchmark>> runs, Draft draft) {
    List<Named<SizeTable>> single =
        runs.stream()
            .filter(run -> run.value().tables().size() == 1)
            .map(run -> new Named<>(run.name(), run.value().tables().get(0)))
            .filter(
                run ->
                    run.value().kind() != SizeTable.Kind.COLLECTIVE
                        && run.value().kind() != SizeTable.Kind.STREAM)
            .toList();
    if (single.size() > 1) {
      compare(single, "", draft);
    } else {
      draft.note(
          "The benchmarks were not compared, as they have no test on the same number of ranks in common.");
    }
  }

  private static void compare(List<Named<SizeTable>> curves, String heading, Draft draft) {
    if (curves.size() < 2) {
      return;
    }
    Named<SizeTable> fastest = curves.get(0);
    for (Named<SizeTable> curve : curves) {
      fastest = typicalRatio(pairs(curve.value(), fastest.value())) < 1 ? curve : fastest;
    }
    int base = curves.indexOf(fastest);
    for (int i = 0; i < curves.size(); i++) {
      if (i != base) {
        judge(curves.get(i), fastest, heading, draft);
      }
    }
  }

  private static List<Pair> pairs(SizeTable table, SizeTable base) {
    Map<Long, SizeRow> baseRows = new HashMap<>();
    base.rows().forEach(row -> baseRows.put(row.bytes(), row));
    List<Pair> pairs = new ArrayList<>();
    for (SizeRow row : Cliffs.curve(table)) {
      SizeRow other = baseRows.get(row.bytes());
      if (other != null
          && row.has(Measure.TIME) == other.has(Measure.TIME)
          && row.cost() > 0
          && other.cost() > 0) {
        pairs.add(new Pair(row, other));
      }
    }
    // An empty collective returns at once, and its time is rounding.
    return pairs.size() > 1
        ? pairs.stream().filter(pair -> pair.row().bytes() > 0).toList()
        : pairs;
  }

  private static void judge(
      Named<SizeTable> curve, Named<SizeTable> base, String heading, Draft draft) {
    List<Pair> pairs = pairs(curve.value(), base.value());
    if (pairs.isEmpty()) {
      draft.note(
          "%s%s and %s have no size in common in the same unit.",
          heading, curve.name(), base.name());
      return;
    }
    Pair worst = Collections.max(pairs, Comparator.comparingDouble(Pair::ratio));
    if (pairs.stream().allMatch(pair -> Math.abs(pair.ratio() - 1) < 0.05)) {
      draft.note(
          "%s%s and %s are within 5%% of each other at every size.",
          heading, curve.name(), base.name());
      return;
    }
    String figures =
        "%s%s, against %s, %s."
            .formatted(
                heading,
                curve.name(),
                base.name(),
                shown(pairs, worst).stream()
                    .map(CurveComparison::difference)
                    .collect(joining("; ")));
    if (!isSlower(pairs)) {
      draft.note(figures + " That is no lasting difference.");
    } else if (curve.value().kind() == SizeTable.Kind.POLLED) {
      draft.raise(
          FindingKind.POLLING,
          Severity.WARNING,
          figures + " It polls, and a polling loop is waiting too.",
          worst.row().against(worst.base(), "for " + base.name()),
          PollingDetector.ADVICE);
    } else {
      boolean grave = worst.ratio() >= SlowTransferDetector.RATIO.defaultValue();
      draft.raise(
          FindingKind.SLOW_TRANSFER,
          grave ? Severity.WARNING : Severity.INFO,
          figures,
          worst.row().against(worst.base(), "for " + base.name()),
          heading.isEmpty() ? UNKNOWN_CAUSE : TransferAdvice.fallbackToTcp(MpiFamily.UNKNOWN));
    }
  }

  private static boolean isSlower(List<Pair> pairs) {
    return 2 * pairs.stream().filter(pair -> pair.ratio() >= SLOWER).count() > pairs.size()
        || IntStream.range(1, pairs.size())
            .anyMatch(i -> Math.min(pairs.get(i - 1).ratio(), pairs.get(i).ratio()) >= MUCH_SLOWER);
  }

  /** The smallest size, the worst, and 1 MiB or else the largest. */
  private static List<Pair> shown(List<Pair> pairs, Pair worst) {
    Pair large =
        pairs.stream()
            .filter(pair -> pair.row().bytes() == REFERENCE_BYTES)
            .findFirst()
            .orElse(pairs.get(pairs.size() - 1));
    return pairs.stream().filter(List.of(pairs.get(0), worst, large)::contains).toList();
  }

  private static String difference(Pair pair) {
    double ratio = pair.ratio();
    String at = pair.row().has(Measure.BYTES) ? " at " + pair.row().size() : "";
    String both =
        pair.row().isTimed() == pair.base().isTimed()
            ? pair.row().result() + " against " + pair.base().result()
            : Units.microseconds(pair.row().cost())
                + " against "
                + Units.microseconds(pair.base().cost());
    if (ratio > 1 && ratio < 2 && pair.row().has(Measure.MICROSECONDS)) {
      return "takes %s (%s) more%s, %s"
          .formatted(
              Units.microseconds(pair.row().cost() - pair.base().cost()),
              Units.percent(ratio - 1),
              at,
              both);
    }
    return "takes %s times as long%s, %s".formatted(Units.number(ratio), at, both);
  }

  private static double typicalRatio(List<Pair> pairs) {
    return Math.exp(pairs.stream().mapToDouble(pair -> Math.log(pair.ratio())).average().orElse(0));
  }
}
