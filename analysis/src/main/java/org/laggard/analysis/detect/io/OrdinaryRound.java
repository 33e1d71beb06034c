package org.laggard.analysis.detect.io;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.laggard.analysis.detect.Culprits;
import org.laggard.analysis.detect.Moment.Measured;
import org.laggard.analysis.measure.NodeInterval;

/**
 * One kind of ordinary I/O by the whole job, put together from its nodes' latest spells.
 *
 * @param recent the spells that ended within an interval of the latest, the slowest first
 * @param pendingSeconds of the longest call in progress on any node
 */
record OrdinaryRound(
    List<Measured<OrdinarySpell>> spells,
    List<Measured<OrdinarySpell>> recent,
    double pendingSeconds) {

  static Optional<OrdinaryRound> of(List<Measured<FileSignal>> nodes, FileCall kind) {
    var spells = new ArrayList<Measured<OrdinarySpell>>();
    double pendingSeconds = 0;
    for (Measured<FileSignal> one : nodes) {
      pendingSeconds = Math.max(pendingSeconds, one.signal().getPendingSeconds());
      for (OrdinarySpell spell : one.signal().getOrdinary()) {
        if (spell.getKind() == kind) {
          spells.add(new Measured<>(one.node(), spell));
        }
      }
    }
    long latestMillis = spells.stream().mapToLong(OrdinaryRound::endedMillis).max().orElse(0);
    List<Measured<OrdinarySpell>> recent =
        spells.stream()
            .filter(one -> latestMillis - endedMillis(one) <= one.node().getIntervalMillis())
            .sorted(Comparator.comparingDouble(one -> -slowestOf(one).getWork().getSeconds()))
            .toList();
    return recent.isEmpty()
        ? Optional.empty()
        : Optional.of(new OrdinaryRound(spells, recent, pendingSeconds));
  }

  RankWork slowest() {
    return slowestOf(recent.get(0));
  }

  /** The length of the slowest rank's spell. */
  double seconds() {
    return recent.get(0).signal().getSeconds();
  }

  long endedMillis() {
    return endedMillis(recent.get(0));
  }

  /** False while a rank that will prove slower is still in its call. */
  boolean isOver() {
    return pendingSeconds <= slowest().getWork().getSeconds();
  }

  /** The work of the ranks that took so many times less than the slowest, if they are not fewer. */
  FileWork ofQuickerRanks(double ratio) {
    double limitSeconds = slowest().getWork().getSeconds() / ratio;
    var quicker = new FileWork();
    int lead = 0;
    for (Measured<OrdinarySpell> one : spells) {
      List<RankWork> slow = new ArrayList<>(one.signal().getSlowest());
      slow.removeIf(rank -> rank.getWork().getSeconds() < limitSeconds);
      if (slow.size() == Math.min(one.signal().getRanks(), NodeInterval.MOST_NAMED)) {
        lead -= one.signal().getRanks();
      } else {
        lead += one.signal().getRanks() - 2 * slow.size();
        quicker = Work.plus(quicker, one.signal().getAll());
        for (RankWork rank : slow) {
          quicker = Work.minus(quicker, rank.getWork());
        }
      }
    }
    return lead >= 0 ? quicker : new FileWork();
  }

  /** Of the ranks that lost anything. */
  List<RankLoss> losses(ToDoubleFunction<RankWork> lostSeconds) {
    var losses = new ArrayList<RankLoss>();
    for (Measured<OrdinarySpell> one : recent) {
      String host = one.node().getHost();
      List<RankLoss> listed =
          one.signal().getSlowest().stream()
              .map(rank -> new RankLoss(rank.getRank(), host, lostSeconds.applyAsDouble(rank)))
              .filter(loss -> loss.getSeconds() > 0)
              .toList();
      if (listed.size() < NodeInterval.MOST_NAMED) {
        losses.addAll(listed);
      } else {
        double seconds = listed.get(0).getSeconds();
        Culprits.ranksOf(one.node()).forEach(rank -> losses.add(new RankLoss(rank, host, seconds)));
      }
    }
    return losses;
  }

  private static RankWork slowestOf(Measured<OrdinarySpell> one) {
    return one.signal().getSlowest().get(0);
  }

  private static long endedMillis(Measured<OrdinarySpell> one) {
    return one.node().getClockOffsetMillis() + one.signal().getEndedNanos() / 1_000_000;
  }
}
