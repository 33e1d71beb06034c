package org.laggard.explain.judge;

import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.laggard.analysis.detect.transfer.TransferAdvice;
import org.laggard.explain.model.Measure;
import org.laggard.explain.model.SizeRow;
import org.laggard.explain.model.SizeTable;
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

  /** A size between its neighbours. After the largest comes a row without figures. */
  private record Step(SizeRow before, SizeRow row, SizeRow after) {
    double fall() {
      return Cliffs.fall(before, row);
    }

    boolean isSpike() {
      return fall() > 1 && row.cost() > STEP * Math.max(before.cost(), after.cost());
    }

    boolean isCliff(boolean onePair) {
      return row.bytes() > TRIVIAL_BYTES
          && fall() >= (onePair && row.bytes() > PACKET_BYTES ? CLIFF : STEEP_CLIFF)
          && Cliffs.fall(before, after) > 1
          && !isSpike();
    }

    String asSpike() {
      return "%s (%s, against %s at %s)"
          .formatted(row.size(), row.result(), after.result(), after.size());
    }

    String asStep() {
      return "%s (from %s to %s: bandwidth falls %s)"
          .formatted(row.size(), before.result(), row.result(), Units.percent(1 - 1 / fall()));
    }
  }

  private Cliffs() {}

  /** The rows that have a result, smallest size first. */
  static List<SizeRow> curve(SizeTable table) {
    return table.rows().stream()
        .filter(
            row ->
                Stream.of(Measure.MICROSECONDS, Measure.TIME, Measure.MEGABYTES_PER_SECOND)
                    .anyMatch(row::has))
        .sorted(comparingLong(SizeRow::bytes))
        .toList();
  }

  static void judge(SizeTable table, Draft draft) {
    List<SizeRow> curve =
        curve(table).stream().filter(row -> row.bytes() > 0 && row.cost() > 0).toList();
    if (curve.size() < FEWEST_SIZES) {
      return;
    }
    boolean onePair =
        table.kind() != SizeTable.Kind.COLLECTIVE && requireNonNullElse(table.ranks(), 2) <= 2;
    List<Step> falls = new ArrayList<>();
    for (int i = 1; i < curve.size(); i++) {
      SizeRow after = i + 1 < curve.size() ? curve.get(i + 1) : SizeRow.EMPTY;
      falls.add(new Step(curve.get(i - 1), curve.get(i), after));
    }
    falls.removeIf(step -> step.before().valueOf(Measure.MICROSECONDS) < SHORTEST_MICROSECONDS);
    Optional<Step> cliff =
        falls.stream().filter(step -> step.isCliff(onePair)).max(comparingDouble(Step::fall));
    cliff.ifPresent(step -> raiseCliff(table, step.before(), step.row(), draft));
    cliff.ifPresent(falls::remove);
    List<String> spikes = falls.stream().filter(Step::isSpike).map(Step::asSpike).toList();
    List<String> steps =
        falls.stream().filter(s -> s.fall() >= STEP && !s.isSpike()).map(Step::asStep).toList();
    if (!spikes.isEmpty()) {
      draft.note(
          "%s has a spike that the next size makes good, at %s.", table.name(), Units.list(spikes));
    }
    if (!steps.isEmpty()) {
      draft.note("%s has a step at %s.", table.name(), Units.list(steps));
    }
  }

  /** How many times lower the bandwidth is at the larger size. */
  private static double fall(SizeRow smaller, SizeRow larger) {
    return larger.cost() / smaller.cost() * (double) smaller.bytes() / (double) larger.bytes();
  }

  private static void raiseCliff(SizeTable table, SizeRow before, SizeRow row, Draft draft) {
    String recovery =
        curve(table).stream()
            .filter(
                later ->
                    later.bytes() > row.bytes() && later.cost() > 0 && fall(before, later) <= 1)
            .findFirst()
            .map(later -> "until " + later.size())
            .orElse("at every larger size");
    double sizeRatio = (double) row.bytes() / (double) before.bytes();
    String summary =
        "%s has a cliff at %s: %s times the time for %s times the bytes (%s, after %s). Bandwidth stays under its %s value %s."
            .formatted(
                table.name(),
                row.size(),
                Units.number(row.cost() / before.cost()),
                Units.number(sizeRatio),
                row.result(),
                before.result(),
                before.size(),
                recovery);
    boolean collective = table.kind() == SizeTable.Kind.COLLECTIVE;
    draft.raise(
        FindingKind.SLOW_TRANSFER,
        collective ? Severity.INFO : Severity.WARNING,
        summary,
        row.against(
            inProportion(before, sizeRatio),
            (row.isTimed() ? "at the bandwidth of " : "at ") + before.size()),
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
