package org.laggard.analysis.detect.straggler;

import java.util.List;
import org.laggard.analysis.detect.Culprits;
import org.laggard.analysis.detect.Moment;
import org.laggard.analysis.detect.Votes;
import org.laggard.analysis.detect.pace.PaceEpisode;
import org.laggard.analysis.detect.pace.PaceJudge;
import org.laggard.analysis.model.Suspicion;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Units;
import org.laggard.schemas.state.Pace;

/** Compares each rank's compute time per operation with its own past, and with its peers'. */
final class StragglerJudge extends PaceJudge {
  private static final double AMONG_THE_BUSIEST = 0.85;
  private static final double HARDLY_WAITING = 0.88;

  /** When the peers' cost changes by more, the application is in a new phase. */
  private static final double SAME_PHASE = 1.5;

  private static final double UNKNOWN_SCATTER = 0.25;
  private static final double LONG_SPAN_SECONDS = 8;

  private final double ratio;

  StragglerJudge(Moment moment, Votes votes, StragglerMemory memory) {
    super(moment, votes, memory.getStragglers());
    ratio = moment.threshold(StragglerDetector.RATIO);
  }

  @Override
  protected boolean standsOut(Pace pace, Pace first, double peerPastBusy, double peerGrowth) {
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
  protected boolean isBorneOut(PaceEpisode episode, int spans) {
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
    double compared = 1 / (1.0 / spans + 1 / Math.max(1, first.getPastSpans()));
    double byChance = peers.chanceRatio(Math.max(peers.noise, scatter(first)), compared);
    boolean peersWait =
        busyGain >= Math.max(ratio, peers.ranks >= MANY_RANKS ? byChance : 1)
            && net(growth, episode) >= forOneSpan(ratio);

    // A rank that still waits in MPI as long as its peers do is holding nobody up.
    boolean setsThePace =
        episode.getBusy() >= HARDLY_WAITING
            || episode.getBusy() - episode.getPeerBusy() >= LEAST_EXCESS;
    return setsThePace
        && episode.getBusy() * (1 - 1 / growth) >= LEAST_EXCESS
        && (peersWait || ownGain >= Math.max(ratio, byChance));
  }

  @Override
  protected Suspicion blame(PaceEpisode worst, Culprits culprits, double coreHoursLost) {
    double pastCost = worst.getFirst().getPastCost();
    String summary =
        "%s %s times as long to compute as before, while %s peers have not slowed down."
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
                new Evidence("time outside MPI", worst.getBusy(), worst.getPeerBusy(), "s/s", null),
                new Evidence("time outside MPI per operation", cost(worst), pastCost, "s", null)),
            worst.getHot()
                ? hotHostAdvice()
                : advice(culprits.coverAWholeHost(moment.view.nodes())),
            coreHoursLost)
        .againstHosts(worst.getHot() || culprits.fillTheirHosts(moment.view.nodes()));
  }

  private static String advice(boolean wholeHost) {
    return wholeHost
        ? "Check the host's cooling, clock speed and memory errors against a good one, and see"
            + " whether `laggard nodes` names it in other jobs. Until then, leave it out (Slurm:"
            + " --exclude=HOST)."
        : "See whether the application has given this rank more work or output to do. If not, check"
            + " its host, and see whether `laggard nodes` names it in other jobs.";
  }

  private static String hotHostAdvice() {
    return "The host's processors are being throttled for heat. Drain it (Slurm: scontrol update"
        + " nodename=HOST state=drain reason=thermal) and check its cooling.";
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
