package org.laggard.analysis.detect.imbalance;

import java.util.List;
import org.laggard.analysis.detect.Culprits;
import org.laggard.analysis.detect.Moment;
import org.laggard.analysis.detect.Votes;
import org.laggard.analysis.detect.pace.PaceEpisode;
import org.laggard.analysis.detect.pace.PaceJudge;
import org.laggard.analysis.detect.pace.Peers;
import org.laggard.analysis.model.Suspicion;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Units;
import org.laggard.schemas.state.Pace;

/** Compares each rank's share of time outside MPI with the median rank's. */
final class ImbalanceJudge extends PaceJudge {
  static final double AMONG_THE_BUSIEST = 0.9;

  private final double ratio;

  ImbalanceJudge(Moment moment, Votes votes, ImbalanceMemory memory) {
    super(moment, votes, memory.getImbalances());
    ratio = moment.threshold(ImbalanceDetector.RATIO);
  }

  @Override
  protected boolean standsOut(Pace pace, Pace first, double peerPastBusy, double peerGrowth) {
    Peers.Norm norm = peers.of(pace);
    return pace.getBusy() >= AMONG_THE_BUSIEST * peers.topBusy
        && excess(pace.getBusy(), pace.getDelayed(), norm.busy(), norm.delayed())
            >= forOneSpan(ratio);
  }

  @Override
  protected boolean isBorneOut(PaceEpisode episode, int spans) {
    double byChance = peers.ranks >= MANY_RANKS ? peers.chanceRatio(peers.noise, spans) : 1;
    return excess(
            episode.getBusy(),
            episode.getDelayed(),
            episode.getPeerBusy(),
            episode.getPeerDelayed())
        >= Math.max(ratio, byChance);
  }

  @Override
  protected Suspicion blame(PaceEpisode worst, Culprits culprits, double coreHoursLost) {
    String summary =
        "%s for %s of the time and the median rank for %s, so the others wait."
            .formatted(
                culprits.with("computes", "compute"),
                Units.percent(worst.getBusy()),
                Units.percent(worst.getPeerBusy()));
    return culprits
        .blame(
            FindingKind.IMBALANCE,
            worst.getSevere() ? Severity.WARNING : Severity.INFO,
            summary,
            List.of(
                new Evidence(
                    "time outside MPI", worst.getBusy(), worst.getPeerBusy(), "s/s", null)),
            ImbalanceDetector.ADVICE,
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
