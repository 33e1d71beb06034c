package org.laggard.analysis.detect;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.laggard.schemas.state.FileSpell;
import org.laggard.schemas.state.NodeDigest;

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
  static FileRound of(List<NodeDigest> withSpells) {
    NodeDigest latest =
        withSpells.stream().max(Comparator.comparingLong(FileRound::endedMillis)).orElseThrow();
    double longest =
        withSpells.stream().mapToDouble(node -> spell(node).getSlowestSeconds()).max().orElse(0);
    double sinceMillis = endedMillis(latest) - 2000 * longest - 2.0 * latest.getIntervalMillis();
    List<NodeDigest> nodes =
        withSpells.stream()
            .filter(node -> endedMillis(node) >= sinceMillis || node.getSignals().getInFiles() > 0)
            .filter(node -> spell(node).getWrite() == spell(latest).getWrite())
            .sorted(Comparator.comparingDouble(node -> each(node, spell(node).getSlowestSeconds())))
            .toList();
    NodeDigest slowest = nodes.get(nodes.size() - 1);
    NodeDigest middle = nodes.get((nodes.size() - 1) / 2);
    FileSpell spell = spell(slowest);
    return new FileRound(
        spell.getWrite(),
        spell.getCollective(),
        spell.getRounds(),
        nodes.stream().mapToDouble(node -> each(node, spell(node).getBytes())).sum(),
        each(slowest, spell.getSlowestSeconds()),
        each(middle, spell(middle).getMedianSeconds()),
        nodes.stream().mapToDouble(n -> each(n, spell(n).getFastestSeconds())).min().orElse(0),
        spell.getSlowestRank(),
        slowest.getHost(),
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

  private static double each(NodeDigest node, double total) {
    return total / spell(node).getRounds();
  }

  private static long endedMillis(NodeDigest node) {
    return node.getClockOffsetMillis() + spell(node).getEndedNanos() / 1_000_000;
  }

  private static FileSpell spell(NodeDigest node) {
    return Objects.requireNonNull(node.getSignals().getFile());
  }
}
