package org.laggard.analysis.measure;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.measure.RankInterval.Slot;
import org.laggard.schemas.CpuList;
import org.laggard.schemas.state.ContentionCause;
import org.laggard.schemas.state.Crowding;

/**
 * Finds the ranks of a node that wait for a core, and why they do.
 *
 * @param stolen the share of each core that a hypervisor took
 * @param throttled the share of the time in which a CPU quota held the ranks back
 */
record CrowdingMeter(double limit, int nodeCores, double stolen, double throttled) {
  /** A stray process moves among the cores, so the ranks are chosen over about three intervals. */
  private static final double RECENT_WEIGHT = 0.3;

  /** Null when no rank waited for long in this interval. */
  @Nullable Crowding measure(List<RankInterval> running) {
    double worst = 0;
    double worstRecently = 0;
    for (RankInterval rank : running) {
      double delay = harmfulDelay(rank);
      rank.add(Slot.RECENT_DELAY, RECENT_WEIGHT * (delay - rank.get(Slot.RECENT_DELAY)));
      worst = Math.max(worst, delay);
      worstRecently = Math.max(worstRecently, rank.get(Slot.RECENT_DELAY));
    }
    if (worst < limit) {
      return null;
    }
    var delayed = new ArrayList<RankInterval>();
    for (RankInterval rank : running) {
      if (rank.get(Slot.RECENT_DELAY) >= worstRecently / 2) {
        delayed.add(rank);
      }
    }
    RankInterval first =
        delayed.stream()
            .max(Comparator.comparing(rank -> rank.get(Slot.RECENT_DELAY)))
            .orElseThrow();
    return new Crowding(
        delayed.stream().limit(NodeInterval.MOST_NAMED).map(RankInterval::rank).toList(),
        (float) worst,
        (float) delayed.stream().mapToDouble(rank -> rank.busy).max().orElse(0),
        cause(first, running),
        first.sample.getAllowedCpus());
  }

  /** A rank whose work needs no processor, as on a GPU, is delayed only in spinning for others. */
  private double harmfulDelay(RankInterval rank) {
    boolean cpuKnown = rank.sample.getCpuNanos() != null;
    // A hypervisor delays a rank only while that wants a core.
    double wanting = cpuKnown ? Math.min(1, rank.cpu + rank.delayed + stolen) : 1;
    if (cpuKnown && rank.busy >= 0.1 && wanting <= 1 - 0.7 * rank.busy) {
      return 0;
    }
    return Math.min(1, rank.delayed + stolen * wanting);
  }

  private ContentionCause cause(RankInterval worst, List<RankInterval> running) {
    if (throttled >= limit / 2) {
      return ContentionCause.QUOTA;
    }
    if (stolen > worst.delayed) {
      return ContentionCause.HYPERVISOR;
    }
    String mask = worst.sample.getAllowedCpus();
    int cpus = mask == null ? nodeCores : CpuList.parse(mask).cardinality();
    List<RankInterval> sharing =
        running.stream()
            .filter(rank -> Objects.equals(rank.sample.getAllowedCpus(), mask))
            .toList();
    if (sharing.size() > cpus) {
      return cpus < nodeCores ? ContentionCause.SHARED_CORE : ContentionCause.OVERSUBSCRIBED;
    }
    if ((cpus < nodeCores || sharing.size() == 1) && waitForTheirOwnThreads(sharing, cpus)) {
      return ContentionCause.CONFINED_THREADS;
    }
    return waitForTheirOwnThreads(running, nodeCores)
        ? ContentionCause.OVERSUBSCRIBED
        : ContentionCause.NEIGHBOUR;
  }

  /** Whether what they left of their cores to others is too little to explain their wait. */
  private static boolean waitForTheirOwnThreads(List<RankInterval> ranks, int cpus) {
    double left = cpus - ranks.stream().mapToDouble(rank -> rank.cpu).sum();
    return 2 * left < ranks.stream().mapToDouble(rank -> rank.delayed).sum();
  }
}
