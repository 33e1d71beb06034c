package org.laggard.analysis.offline;

import static java.util.Objects.requireNonNullElse;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.laggard.analysis.detect.transfer.TransferAdvice;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.MpiFamily;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Units;

/**
 * Finds where a curve breaks.
 *
 * <p>Twice the bytes should take at most twice the time. Where bandwidth falls by a third instead
 * and is still down at the next size, the curve has a cliff. A fall that the next size makes good
 * is a spike, and a smaller one a step; these are told, but are no findings. Zero bytes send
 * nothing, so the rise from there is never judged.
 */
final class Cliffs {
  static final int FEWEST_SIZES = 4;

  private static final double CLIFF = 1.5;

  /** Healthy collectives, crowded nodes and messages that outgrow a packet all lose up to half. */
  private static final double STEEP_CLIFF = 2.2;

  private static final int PACKET_BYTES = 512;
  private static final double STEP = 1.35;

  /** Up to here a reduction may have fewer elements than ranks, and skip most of its work. */
  private static final int TRIVIAL_BYTES = 16;

  /** Tools print hundredths, so shorter times are mostly rounding. */
  private static final double SHORTEST_MICROSECONDS = 0.2;

  private Cliffs() {}

  /** The rows that have a result, smallest size first. */
  static List<SizeRow> curve(SizeTable table) {
    return table.rows().stream()
        .filter(
            row ->
                Stream.of(Measure.MICROSECONDS, Measure.TIME, Measure.MEGABYTES_PER_SECOND)
                    .anyMatch(row::has))
        .sorted(Comparator.comparingLong(SizeRow::bytes))
        .toList();
  }

  static void judge(SizeTable table, Draft draft) {
    List<SizeRow> curve =
        curve(table).stream().filter(row -> row.bytes() > 0 && row.cost() > 0).toList();
    if (curve.size() < FEWEST_SIZES) {
      return;
    }
    List<Integer> falls =
        IntStream.range(1, curve.size())
            .filter(i -> !(curve.get(i - 1).valueOf(Measure.MICROSECONDS) < SHORTEST_MICROSECONDS))
            .filter(i -> fall(curve, i) >= STEP || isSpike(curve, i))
            .boxed()
            .toList();
    Optional<Integer> cliff =
        falls.stream()
            .filter(i -> isCliff(table, curve, i))
            .max(Comparator.comparingDouble(i -> fall(curve, i)));
    cliff.ifPresent(at -> raiseCliff(table, curve, at, draft));
    List<String> spikes =
        falls.stream()
            .filter(i -> isSpike(curve, i))
            .map(i -> spike(curve.get(i), curve.get(i + 1)))
            .toList();
    List<String> steps =
        falls.stream()
            .filter(i -> !isSpike(curve, i) && !cliff.equals(Optional.of(i)))
            .map(i -> step(curve.get(i - 1), curve.get(i)))
            .toList();
    if (!spikes.isEmpty()) {
      draft.note(
          "%s has a spike that the next size makes good, at %s."
              .formatted(table.name(), Units.list(spikes)));
    }
    if (!steps.isEmpty()) {
      draft.note("%s has a step at %s.".formatted(table.name(), Units.list(steps)));
    }
  }

  private static boolean isSpike(List<SizeRow> curve, int at) {
    return at + 1 < curve.size()
        && fall(curve, at) > 1
        && curve.get(at).cost()
            > STEP * Math.max(curve.get(at - 1).cost(), curve.get(at + 1).cost());
  }

  private static boolean isCliff(SizeTable table, List<SizeRow> curve, int at) {
    long bytes = curve.get(at).bytes();
    boolean onePair =
        table.kind() != SizeTable.Kind.COLLECTIVE && requireNonNullElse(table.ranks(), 2) <= 2;
    return bytes > TRIVIAL_BYTES
        && fall(curve, at) >= (onePair && bytes > PACKET_BYTES ? CLIFF : STEEP_CLIFF)
        && at + 1 < curve.size()
        && fall(curve.get(at - 1), curve.get(at + 1)) > 1
        && !isSpike(curve, at);
  }

  private static double fall(List<SizeRow> curve, int at) {
    return fall(curve.get(at - 1), curve.get(at));
  }

  private static String spike(SizeRow row, SizeRow after) {
    return "%s (%s, against %s at %s)"
        .formatted(
            Words.size(row.bytes()),
            Words.result(row),
            Words.result(after),
            Words.size(after.bytes()));
  }

  /** How many times lower the bandwidth is at the larger size. */
  private static double fall(SizeRow smaller, SizeRow larger) {
    return larger.cost() / smaller.cost() * (double) smaller.bytes() / (double) larger.bytes();
  }

  private static String step(SizeRow before, SizeRow row) {
    return "%s (from %s to %s: bandwidth falls %s)"
        .formatted(
            Words.size(row.bytes()),
            Words.result(before),
            Words.result(row),
            Units.percent(1 - 1 / fall(before, row)));
  }

  private static void raiseCliff(SizeTable table, List<SizeRow> curve, int at, Draft draft) {
    SizeRow before = curve.get(at - 1);
    SizeRow row = curve.get(at);
    String recovery =
        curve.stream()
            .skip(at)
            .filter(later -> fall(before, later) <= 1)
            .findFirst()
            .map(later -> "until " + Words.size(later.bytes()))
            .orElse("at every larger size");
    double sizeRatio = (double) row.bytes() / (double) before.bytes();
    String summary =
        "%s has a cliff at %s: %s times the time for %s times the bytes (%s, after %s). Bandwidth stays under its %s value %s."
            .formatted(
                table.name(),
                Words.size(row.bytes()),
                Units.number(row.cost() / before.cost()),
                Units.number(sizeRatio),
                Words.result(row),
                Words.result(before),
                Words.size(before.bytes()),
                recovery);
    boolean collective = table.kind() == SizeTable.Kind.COLLECTIVE;
    draft.raise(
        FindingKind.SLOW_TRANSFER,
        collective ? Severity.INFO : Severity.WARNING,
        summary,
        Words.evidence(row, inProportion(before, sizeRatio)),
        (collective
                ? "The library may change this collective's algorithm here. "
                : "Between ranks of one node, a cliff at large sizes may only be the end of a cache. ")
            + TransferAdvice.eagerThreshold(MpiFamily.UNKNOWN));
  }

  /** The row that a larger size would have at the same bandwidth. */
  private static SizeRow inProportion(SizeRow row, double sizeRatio) {
    return row.with(Measure.MICROSECONDS, row.valueOf(Measure.MICROSECONDS) * sizeRatio)
        .with(Measure.TIME, row.valueOf(Measure.TIME) * sizeRatio);
  }
}
