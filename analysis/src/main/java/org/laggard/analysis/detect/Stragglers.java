package org.laggard.analysis.detect;

import java.util.List;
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
 * A straggler is among the busiest ranks, and its cost has grown while that of its peers has not.
 *
 * <p>Where peers wait for it, their shares of busy time show that precisely. Where they do not, as
 * with a master's workers or in an eager pipeline, only the cost does, which is noisier and must
 * clear the rank's own scatter. A rank that was slow from its first step has no past to fall
 * behind, and is left to {@link Imbalance}.
 */
final class Stragglers extends PaceDetector {
  private static final double AMONG_THE_BUSIEST = 0.85;
  private static final double HARDLY_WAITING = 0.88;

  /** When the peers' cost changes by more, the application is in a new phase. */
  private static final double SAME_PHASE = 1.5;

  private static final double UNKNOWN_SCATTER = 0.25;
  private static final double LONG_SPAN_SECONDS = 8;

  private final double ratio;

  Stragglers(Moment moment, Peers peers, RunWatchMemory memory) {
    super(moment, peers, memory.getStragglers());
    ratio = moment.threshold(Threshold.STRAGGLER_RATIO);
  }

  @Override
  boolean standsOut(Pace pace, Pace first, double peerPastBusy, double peerGrowth) {
    if (!hasAPast(first)
        || pace.getPollsMore()
        || pace.getBusy() < AMONG_THE_BUSIEST * peers.topBusy) {
      return false;
    }
    double growth = pace.getCost() / first.getPastCost();
    // Peers on other nodes may have been sampled seconds later, when they were already waiting.
    if (pace.getSeconds() >= LONG_SPAN_SECONDS && growth < forOneSpan(ratio)) {
      return false;
    }
    // Peers with a shorter past have begun a new phase, which this rank's past has yet to learn.
    boolean comparable = peers.pastSpans >= 0.8 * pace.getPastSpans();
    double gain =
        Math.max(
            comparable ? Math.min(growth, growth / peerGrowth) : 1,
            busyGain(pace.getBusy(), peers.of(pace).busy(), first, peerPastBusy));
    return netOfDelay(gain, pace.getDelayed(), first.getPastDelayed()) >= forOneSpan(ratio);
  }

  @Override
  boolean isBorneOut(PaceEpisode episode) {
    Pace first = episode.getFirst();
    double peerGrowth = episode.getPeerGrowth();
    if (peerGrowth > SAME_PHASE || peerGrowth < 1 / SAME_PHASE) {
      return false;
    }
    double growth = cost(episode) / first.getPastCost();
    double ownGain = net(Math.min(growth, growth / peerGrowth), episode);
    double busyGain =
        net(
            busyGain(episode.getBusy(), episode.getPeerBusy(), first, episode.getPeerPastBusy()),
            episode);
    double spans =
        1 / (1.0 / episode.getTally().getVotes() + 1 / Math.max(1, first.getPastSpans()));
    double byChance = peers.chanceRatio(Math.max(peers.noise, scatter(first)), spans);
    boolean peersWait =
        busyGain >= Math.max(ratio, peers.ranks >= MANY_RANKS ? byChance : 1)
            && net(growth, episode) >= forOneSpan(ratio);

    // A rank that still waits as much as its peers has only lost the lead it had on them.
    boolean setsThePace =
        episode.getBusy() >= HARDLY_WAITING
            || episode.getBusy() - episode.getPeerBusy() >= LEAST_EXCESS;
    return setsThePace
        && episode.getBusy() * (1 - 1 / growth) >= LEAST_EXCESS
        && (peersWait || ownGain >= Math.max(ratio, byChance));
  }

  @Override
  Suspicion describe(PaceEpisode worst, Culprits culprits, double coreHoursLost) {
    double pastCost = worst.getFirst().getPastCost();
    String summary =
        "%s %s times as long to compute as before, while %s peers have kept their pace."
            .formatted(
                culprits.with("now takes", "now take"),
                Units.number(Math.round(10 * cost(worst) / pastCost) / 10.0),
                culprits.their());
    return culprits
        .blame(
            FindingKind.STRAGGLER,
            worst.getHot() ? Severity.CRITICAL : Severity.WARNING,
            summary,
            List.of(
                new Evidence("time outside MPI", worst.getBusy(), worst.getPeerBusy(), "s/s"),
                new Evidence("time outside MPI per operation", cost(worst), pastCost, "s")),
            worst.getHot()
                ? Advice.hotHost()
                : Advice.straggler(culprits.coverAWholeHost(moment.view.nodes())),
            coreHoursLost)
        .againstHosts(worst.getHot() || culprits.fillTheirHosts(moment.view.nodes()));
  }

  /** One short span may have been the application's set-up, or the filling of its pipeline. */
  private static boolean hasAPast(Pace first) {
    return first.getPastCost() > 0
        && (first.getPastSpans() > 1 || first.getSeconds() >= LONG_SPAN_SECONDS);
  }

  /**
   * A short past says little of its own scatter. Long spans scatter less, as they hold more steps.
   */
  private static double scatter(Pace first) {
    double assumed =
        first.getPastSpans() < 2.5
            ? UNKNOWN_SCATTER / (first.getSeconds() >= LONG_SPAN_SECONDS ? 5 : 1)
            : 0;
    return Math.max(first.getNoise(), assumed);
  }

  /** How much busier than its peers the rank is, over how much it was. 1 if they keep up. */
  private static double busyGain(double busy, double peerBusy, Pace first, double peerPastBusy) {
    if (busy - peerBusy < LEAST_EXCESS || peerPastBusy <= 0) {
      return 1;
    }
    return busy / Math.max(1e-6, peerBusy) / (first.getPastBusy() / peerPastBusy);
  }

  private static double net(double gain, PaceEpisode episode) {
    return netOfDelay(gain, episode.getDelayed(), episode.getFirst().getPastDelayed());
  }
}
