package org.laggard.analysis.detect;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.laggard.analysis.config.Threshold;
import org.laggard.analysis.run.Suspicion;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Units;
import org.laggard.schemas.state.Pace;
import org.laggard.schemas.state.PaceEpisode;
import org.laggard.schemas.state.RunWatchMemory;

/**
 * The busiest ranks compute for longer than the median rank of their executable, span after span.
 * Serial sections and checkpoints come and go, and so stay a cost in the report.
 */
public final class Imbalance extends PaceDetector {
  private static final double AMONG_THE_BUSIEST = 0.9;

  private final double ratio;

  Imbalance(Moment moment, Peers peers, RunWatchMemory memory) {
    super(moment, peers, memory.getImbalances());
    ratio = moment.threshold(Threshold.IMBALANCE_RATIO);
  }

  /** The same rule on a whole run's totals: the indices of the ranks to blame, the worst first. */
  public static List<Integer> culprits(double[] usefulSeconds) {
    double[] sorted = Arrays.stream(usefulSeconds).sorted().toArray();
    if (sorted.length < 2) {
      return List.of();
    }
    double median = sorted[(sorted.length - 1) / 2];
    double least =
        Math.max(
            Threshold.IMBALANCE_RATIO.defaultValue() * median,
            AMONG_THE_BUSIEST * sorted[sorted.length - 1]);
    return IntStream.range(0, sorted.length)
        .filter(i -> usefulSeconds[i] >= least && usefulSeconds[i] > 0)
        .boxed()
        .sorted(Comparator.comparingDouble(i -> -usefulSeconds[i]))
        .toList();
  }

  @Override
  boolean standsOut(Pace pace, Pace first, double peerPastBusy, double peerGrowth) {
    Peers.Norm norm = peers.of(pace);
    return pace.getBusy() >= AMONG_THE_BUSIEST * peers.topBusy
        && excess(pace.getBusy(), pace.getDelayed(), norm.busy(), norm.delayed())
            >= forOneSpan(ratio);
  }

  @Override
  boolean isBorneOut(PaceEpisode episode) {
    double byChance =
        peers.ranks >= MANY_RANKS
            ? peers.chanceRatio(peers.noise, episode.getTally().getVotes())
            : 1;
    return excess(
            episode.getBusy(),
            episode.getDelayed(),
            episode.getPeerBusy(),
            episode.getPeerDelayed())
        >= Math.max(ratio, byChance);
  }

  @Override
  Suspicion describe(PaceEpisode worst, Culprits culprits, double coreHoursLost) {
    String summary =
        "%s for %s of the time and the typical rank for %s, so the others wait."
            .formatted(
                culprits.with("computes", "compute"),
                Units.percent(worst.getBusy()),
                Units.percent(worst.getPeerBusy()));
    return culprits
        .blame(
            FindingKind.IMBALANCE,
            worst.getSevere() ? Severity.WARNING : Severity.INFO,
            summary,
            List.of(new Evidence("time outside MPI", worst.getBusy(), worst.getPeerBusy(), "s/s")),
            Advice.imbalance(),
            coreHoursLost)
        .againstHosts(culprits.fillTheirHosts(moment.view.nodes()));
  }

  private static double excess(double busy, double delayed, double peerBusy, double peerDelayed) {
    if (busy - peerBusy < 2 * LEAST_EXCESS) {
      return 1;
    }
    return netOfDelay(busy / Math.max(1e-6, peerBusy), delayed, peerDelayed);
  }
}
