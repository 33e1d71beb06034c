package org.laggard.explain.judge;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.detect.polling.PollingDetector;
import org.laggard.analysis.detect.transfer.SlowTransferDetector;
import org.laggard.analysis.detect.transfer.TransferAdvice;
import org.laggard.explain.model.Benchmark;
import org.laggard.explain.model.Measure;
import org.laggard.explain.model.Scene;
import org.laggard.explain.model.SizeRow;
import org.laggard.explain.model.SizeTable;
import org.laggard.explain.model.SizeTable.Kind;
import org.laggard.schemas.Evidence;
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
record CurveComparison(Draft draft) {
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

  /** The columns of one table. */
  void ofColumns(List<SizeTable> columns) {
    compare(columns.stream().map(table -> new Named<>(table.title(), table)).toList(), "");
  }

  /** Tables of the same title and ranks, in one file or in several. */
  void ofRuns(List<Named<Benchmark>> runs) {
    Map<String, List<Named<SizeTable>>> alike = new LinkedHashMap<>();
    for (Named<Benchmark> run : runs) {
      Map<String, Integer> repeats = new HashMap<>();
      for (SizeTable table : run.value().tables()) {
        int repeat = repeats.merge(table.name(), 1, Integer::sum);
        String label =
            table.scene().label().isEmpty() && repeat > 1
                ? "repeat " + repeat
                : table.scene().label();
        String name = label.isEmpty() ? run.name() : "%s (%s)".formatted(run.name(), label);
        alike
            .computeIfAbsent(table.name(), title -> new ArrayList<>())
            .add(new Named<>(name, table));
      }
    }
    alike.forEach((title, tables) -> compare(tables, title + ": "));
    if (runs.size() > 1 && alike.values().stream().allMatch(tables -> tables.size() == 1)) {
      ofUnlikeRuns(runs);
    }
  }

  /** OSU's latency test and IMB's PingPong measure the same, and people name columns freely. */
  private void ofUnlikeRuns(List<Named<Benchmark>> runs) {
    List<Named<SizeTable>> single = new ArrayList<>(Named.onlyTables(runs, Benchmark::tables));
    single.removeIf(run -> Set.of(Kind.COLLECTIVE, Kind.STREAM).contains(run.value().kind()));
    compare(single, "");
    draft.noteIf(
        single.size() < 2,
        "The benchmarks were not compared, as they have no test on the same number of ranks in common.");
  }

  private void compare(List<Named<SizeTable>> curves, String heading) {
    BinaryOperator<Named<SizeTable>> faster =
        (a, b) -> typicalRatio(pairs(b.value(), a.value())) < 1 ? b : a;
    int base = curves.stream().reduce(faster).map(curves::indexOf).orElse(0);
    IntStream.range(0, curves.size())
        .filter(i -> i != base)
        .forEach(i -> judge(curves.get(i), curves.get(base), heading));
  }

  private static List<Pair> pairs(SizeTable table, SizeTable base) {
    Map<Long, SizeRow> baseRows = new HashMap<>();
    base.rows().forEach(row -> baseRows.put(row.bytes(), row));
    List<Pair> pairs =
        Cliffs.curve(table).stream()
            .map(row -> new Pair(row, baseRows.getOrDefault(row.bytes(), SizeRow.EMPTY)))
            .filter(p -> p.row.has(Measure.TIME) == p.base.has(Measure.TIME))
            .filter(p -> p.row.cost() > 0 && p.base.cost() > 0)
            .toList();
    // An empty collective returns at once, and its time is rounding.
    return pairs.size() > 1
        ? pairs.stream().filter(pair -> pair.row().bytes() > 0).toList()
        : pairs;
  }

  private void judge(Named<SizeTable> curve, Named<SizeTable> base, String heading) {
    List<Pair> pairs = pairs(curve.value(), base.value());
    if (pairs.stream().allMatch(pair -> Math.abs(pair.ratio() - 1) < 0.05)) {
      String how =
          pairs.isEmpty()
              ? "have no size in common in the same unit"
              : "are within 5% of each other at every size";
      draft.note("%s%s and %s %s.", heading, curve.name(), base.name(), how);
      return;
    }
    Pair worst = Collections.max(pairs, Comparator.comparingDouble(Pair::ratio));
    String each = shown(pairs, worst).map(CurveComparison::difference).collect(joining("; "));
    String figures = heading + curve.name() + ", against " + base.name() + ", " + each + ".";
    Scene own = curve.value().scene();
    Scene other = base.value().scene();
    Evidence evidence = worst.row().against(worst.base(), "for " + base.name());
    List<String> options =
        own.command().stream().filter(word -> !other.command().contains(word)).toList();
    if (!isSlower(pairs)) {
      draft.note(figures + " That is no lasting difference.");
    } else if (differ(curve.value().ranks(), base.value().ranks())
        || differ(own.placement(), other.placement())) {
      draft.note(figures + " They differ in their ranks or their placement, so that is no fault.");
    } else if (curve.value().kind() == Kind.POLLED && base.value().kind() != Kind.POLLED) {
      figures += " It polls, and a polling loop is waiting too.";
      draft.raise(FindingKind.POLLING, Severity.WARNING, figures, evidence, PollingDetector.ADVICE);
    } else {
      boolean grave = worst.ratio() >= SlowTransferDetector.RATIO.defaultValue();
      Severity severity = grave ? Severity.WARNING : Severity.INFO;
      figures +=
          options.isEmpty() || other.command().size() < 2
              ? ""
              : " Only its command has `" + String.join(" ", options) + "`.";
      String advice =
          heading.isEmpty() ? UNKNOWN_CAUSE : TransferAdvice.fallbackToTcp(MpiFamily.UNKNOWN);
      draft.raise(FindingKind.SLOW_TRANSFER, severity, figures, evidence, advice);
    }
  }

  /** What is not said of both is taken to be alike. */
  private static boolean differ(@Nullable Object one, @Nullable Object other) {
    var said = Stream.of(one, other).filter(what -> what != null && !what.equals(Set.of()));
    return said.distinct().count() > 1;
  }

  private static boolean isSlower(List<Pair> pairs) {
    return 2 * pairs.stream().filter(pair -> pair.ratio() >= SLOWER).count() > pairs.size()
        || IntStream.range(1, pairs.size())
            .anyMatch(i -> Math.min(pairs.get(i - 1).ratio(), pairs.get(i).ratio()) >= MUCH_SLOWER);
  }

  /** The smallest size, the worst, and 1 MiB or else the largest. */
  private static Stream<Pair> shown(List<Pair> pairs, Pair worst) {
    Pair large =
        pairs.stream().reduce((a, b) -> a.row.bytes() == REFERENCE_BYTES ? a : b).orElseThrow();
    return pairs.stream().filter(List.of(pairs.get(0), worst, large)::contains);
  }

  private static String difference(Pair pair) {
    double ratio = pair.ratio();
    String at = pair.row().at();
    Function<SizeRow, String> text =
        pair.row().isTimed() == pair.base().isTimed()
            ? SizeRow::result
            : row -> Units.microseconds(row.cost());
    String both = text.apply(pair.row()) + " against " + text.apply(pair.base());
    if (ratio > 1 && ratio < 2 && pair.row().has(Measure.MICROSECONDS)) {
      String more = Units.microseconds(pair.row().cost() - pair.base().cost());
      return "takes %s (%s) more%s, %s".formatted(more, Units.percent(ratio - 1), at, both);
    }
    return "takes %s times as long%s, %s".formatted(Units.number(ratio), at, both);
  }

  private static double typicalRatio(List<Pair> pairs) {
    return Math.exp(pairs.stream().mapToDouble(pair -> Math.log(pair.ratio())).average().orElse(0));
  }
}
