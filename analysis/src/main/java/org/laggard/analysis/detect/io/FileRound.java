package org.laggard.analysis.detect.io;

import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.laggard.analysis.detect.Moment.Measured;

/**
 * One read or write by the whole job, put together from its nodes' latest spells.
 *
 * @param rounds how many such the slowest node's spell held
 */
record FileRound(
    boolean write,
    boolean collective,
    int rounds,
    double bytes,
    double slowestSeconds,
    double medianSeconds,
    double fastestSeconds,
    int slowestRank,
    String slowestHost,
    long slowestEndedMillis) {

  /**
   * Of nodes that each have a spell. Those that sat the latest one out are left out, but not one
   * that is still at it: without that one, the round would seem quick.
   */
  static FileRound of(List<Measured<FileSpell>> withSpells) {
    Measured<FileSpell> latest =
        withSpells.stream().max(Comparator.comparingLong(FileRound::endedMillis)).orElseThrow();
    double longest =
        withSpells.stream().mapToDouble(one -> one.signal().getSlowestSeconds()).max().orElse(0);
    double sinceMillis =
        endedMillis(latest) - 2000 * longest - 2.0 * latest.node().getIntervalMillis();
    List<Measured<FileSpell>> nodes =
        withSpells.stream()
            .filter(
                one -> endedMillis(one) >= sinceMillis || one.node().getSignals().getInFiles() > 0)
            .filter(one -> one.signal().getWrite() == latest.signal().getWrite())
            .sorted(Comparator.comparingDouble(one -> each(one, FileSpell::getSlowestSeconds)))
            .toList();
    Measured<FileSpell> slowest = nodes.get(nodes.size() - 1);
    FileSpell spell = slowest.signal();
    return new FileRound(
        spell.getWrite(),
        spell.getCollective(),
        spell.getRounds(),
        nodes.stream().mapToDouble(one -> each(one, FileSpell::getBytes)).sum(),
        each(slowest, FileSpell::getSlowestSeconds),
        each(nodes.get((nodes.size() - 1) / 2), FileSpell::getMedianSeconds),
        nodes.stream().mapToDouble(one -> each(one, FileSpell::getFastestSeconds)).min().orElse(0),
        spell.getSlowestRank(),
        slowest.node().getHost(),
        endedMillis(slowest));
  }

  double bytesPerSecond() {
    return Math.max(1, bytes) / slowestSeconds;
  }

  /** Small writes are slower by the byte, so sizes are compared only within a factor of two. */
  String measure() {
    long sizeClass = Math.round(Math.log(Math.max(1, bytes)) / Math.log(2));
    return "file/" + (write ? "write/" : "read/") + sizeClass;
  }

  private static double each(Measured<FileSpell> one, ToDoubleFunction<FileSpell> total) {
    return total.applyAsDouble(one.signal()) / one.signal().getRounds();
  }

  private static long endedMillis(Measured<FileSpell> one) {
    return one.node().getClockOffsetMillis() + one.signal().getEndedNanos() / 1_000_000;
  }
}
