package org.laggard.analysis.detect.imbalance;

import java.util.List;
import org.laggard.analysis.detect.Advice;
import org.laggard.analysis.detect.Culprits;
import org.laggard.analysis.detect.Moment;
import org.laggard.analysis.detect.Votes;
import org.laggard.analysis.detect.lost.Debt;
import org.laggard.analysis.detect.lost.DebtBook;
import org.laggard.analysis.detect.lost.TimeLostJudge;
import org.laggard.analysis.measure.History;
import org.laggard.analysis.model.Suspicion;
import org.laggard.analysis.peers.Member;
import org.laggard.analysis.peers.Stretch;
import org.laggard.analysis.peers.Track;
import org.laggard.analysis.peers.Track.Step;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Remedies.Topic;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Units;

/** Books to the ranks that set the pace what the typical rank of their circle waits beyond them. */
final class ImbalanceJudge extends TimeLostJudge {
  /** Less than this is not worth anybody's time, and a rank that works less is all but idle. */
  private static final double A_TENTH = 0.1;

  private final double ratio;

  ImbalanceJudge(Moment moment, Votes votes, DebtBook book) {
    super(moment, votes, book);
    ratio = moment.threshold(ImbalanceDetector.RATIO);
  }

  @Override
  protected double lostShare(Member member, Step step) {
    Stretch time = step.time();
    double busy = member.track().busy(time);
    double typical = member.circle().typical(time, Track::busy);
    double work = busy > typical + History.LITTLE ? busy * member.netOfDelay(time) : busy;
    // One step is noisier than their sum, so it has only part of the way to go.
    boolean ahead = work > Math.sqrt(ratio) * typical + History.LITTLE;
    boolean served = typical < A_TENTH && waitersAreApart(member);
    return ahead && !served && member.setsThePace(time) && !member.isInASerialSection(step)
        ? work - typical
        : 0;
  }

  @Override
  protected double limit(Debt debt) {
    return Math.max(A_TENTH, (ratio - 1) * debt.getTypicalWork() / debt.getWatched());
  }

  @Override
  protected boolean isAHabit(Debt debt, double lastingSeconds) {
    return debt.getSpells() > 1;
  }

  @Override
  protected Suspicion blame(Debtor worst, Culprits culprits, double coreHoursLost) {
    Debt debt = worst.debt();
    double work = debt.getWork() / debt.getCulprit();
    double othersWork = Math.max(0, work - debt.getLost() / debt.getCulprit());
    double part = shareOfTheJob(debt.getCulprit());
    double lost = shareOfTheJob(debt.getLost());
    Topic topic = topic(worst.member());
    boolean uneven = topic == Topic.UNEVEN_WORK;
    String when =
        part >= 1 - A_TENTH
            ? ""
            : "In phases that make up " + Units.percent(part) + " of the job, ";
    String busy = culprits.with("computes", "compute");
    String summary =
        "%s%s for %s of the time, and %s for %s. Waiting for %s costs those %s of their time."
            .formatted(
                when,
                when.isEmpty() ? busy : busy.replaceFirst("R", "r"),
                Units.percent(work),
                uneven ? "the other ranks" : "the ranks of another part of the job",
                Units.percent(othersWork),
                culprits.ranks() == 1 ? "it" : "them",
                Units.percent(lost));
    return culprits
        .blame(
            FindingKind.IMBALANCE,
            debt.getSevere() ? Severity.WARNING : Severity.INFO,
            summary,
            List.of(
                new Evidence("time outside MPI", work, othersWork, "s/s", "for the other ranks")),
            Advice.byApplication(
                moment.view.software(),
                topic,
                uneven ? ImbalanceDetector.ADVICE : ImbalanceDetector.ADVICE_ON_PARTS),
            coreHoursLost)
        .againstHosts(uneven && culprits.fillTheirHosts(moment.view.nodes()));
  }

  /** As a master or an output server is, which share no collectives with those that they serve. */
  private static boolean waitersAreApart(Member member) {
    return !member.collective() || 2 * member.team().ranks <= member.circle().ranks;
  }

  /** A team that is evenly busy in itself has too large a part in the job. */
  private static Topic topic(Member member) {
    Track track = member.track();
    boolean pair = member.circle().ranks == 2 && !member.collective();
    boolean wholeTeam =
        member.team().ranks < member.circle().ranks
            && Member.isAmongTheBusiest(
                member.team().typical(track.known(), Track::busy), track.busy(track.known()));
    if (!pair && !wholeTeam) {
      return Topic.UNEVEN_WORK;
    }
    boolean leads =
        pair
            ? track.firstRank() == 0
            : member.team().tracks.stream().anyMatch(one -> one.firstRank() == 0);
    return leads ? Topic.IDLE_SIDE : Topic.BUSY_SIDE;
  }
}
