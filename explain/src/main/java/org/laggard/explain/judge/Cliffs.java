package org.laggard.explain.judge;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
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
record Cliffs(SizeTable table, Draft draft) {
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

    boolean slides() {
      return row.bytes() > TRIVIAL_BYTES && fall() >= STEP && !isSpike();
    }

    boolean isCliff(boolean onePair) {
      return fall() >= (onePair && row.bytes() > PACKET_BYTES ? CLIFF : STEEP_CLIFF)
          && Cliffs.fall(before, after) > 1;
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

  /** The rows that have a result, smallest size first. */
  static List<SizeRow> curve(SizeTable table) {
    return table.rows().stream()
        .filter(row -> row.isTimed() || row.has(Measure.MEGABYTES_PER_SECOND))
        .sorted(comparingLong(SizeRow::bytes))
        .toList();
  }

  void judge() {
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
    // A fall may begin gently and go on over several sizes.
    List<Step> cliff = List.of();
    for (int i = 0, start = 0; i < falls.size(); i++) {
      start = falls.get(i).slides() ? start : i + 1;
      List<Step> slide = List.copyOf(falls.subList(start, i + 1));
      boolean steep = slide.stream().anyMatch(step -> step.isCliff(onePair));
      boolean deep = slide.size() > 1 && depth(slide) >= STEEP_CLIFF * STEP;
      cliff = (steep || deep) && depth(slide) > depth(cliff) ? slide : cliff;
    }
    if (falls.removeAll(cliff)) {
      raise(cliff, curve);
    }
    var spikes = falls.stream().filter(Step::isSpike).map(Step::asSpike).toList();
    var steps =
        falls.stream().filter(s -> s.fall() >= STEP && !s.isSpike()).map(Step::asStep).toList();
    draft.noteIf(
        !spikes.isEmpty(),
        "%s has a spike that the next size makes good, at %s.",
        table.name(),
        Units.list(spikes));
    draft.noteIf(!steps.isEmpty(), "%s has a step at %s.", table.name(), Units.list(steps));
  }

  /** How many times lower the bandwidth is at the larger size. */
  private static double fall(SizeRow smaller, SizeRow larger) {
    return larger.cost() / smaller.cost() * (double) smaller.bytes() / (double) larger.bytes();
  }

  private static double depth(List<Step> slide) {
    return slide.stream().mapToDouble(Step::fall).reduce(1, (a, b) -> a * b);
  }

  private void raise(List<Step> slide, List<SizeRow> curve) {
    SizeRow before = slide.get(0).before();
    SizeRow row = slide.get(0).row();
    var recovered = curve.stream().filter(r -> r.bytes() > row.bytes() && fall(before, r) <= 1);
    String until =
        recovered.findFirst().map(r -> "until " + r.size()).orElse("at every larger size");
    double ratio = (double) row.bytes() / (double) before.bytes();
    String times =
        Units.number(row.cost() / before.cost()) + " times the time for " + Units.number(ratio);
    String summary =
        "%s has a cliff%s: %s times the bytes (%s, after %s). Bandwidth stays under its %s value %s."
            .formatted(
                table.name(), row.at(), times, row.result(), before.result(), before.size(), until);
    String bottom = slide.get(slide.size() - 1).row().size();
    summary +=
        slide.size() == 1
            ? ""
            : " By " + bottom + " it is down " + Units.percent(1 - 1 / depth(slide)) + ".";
    Measure time = row.has(Measure.TIME) ? Measure.TIME : Measure.MICROSECONDS;
    SizeRow inProportion = before.with(time, before.valueOf(time) * ratio);
    boolean collective = table.kind() == SizeTable.Kind.COLLECTIVE;
    draft.raise(
        FindingKind.SLOW_TRANSFER,
        collective ? Severity.INFO : Severity.WARNING,
        summary,
        row.against(inProportion, (row.isTimed() ? "at the bandwidth of " : "at ") + before.size()),
        (collective
                ? "The library may change this collective's algorithm here. "
                : "Between ranks of one node, a cliff at large sizes may only be the end of a cache. ")
            + TransferAdvice.eagerThreshold(MpiFamily.UNKNOWN));
  }
}
