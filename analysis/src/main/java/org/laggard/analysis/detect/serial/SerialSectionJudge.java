package org.laggard.analysis.detect.serial;

import java.util.List;
import org.laggard.analysis.detect.Advice;
import org.laggard.analysis.detect.Culprits;
import org.laggard.analysis.detect.Moment;
import org.laggard.analysis.detect.Votes;
import org.laggard.analysis.detect.lost.Debt;
import org.laggard.analysis.detect.lost.DebtBook;
import org.laggard.analysis.detect.lost.TimeLostJudge;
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

/** Books to a rank the time in which it works alone. */
final class SerialSectionJudge extends TimeLostJudge {
  private static final String ADVICE =
      "See what that rank does alone; it is most often reading, gathering or writing data. Do that"
          + " less often, or on all ranks (MPI-IO, parallel HDF5 or NetCDF). More ranks will not"
          + " shorten it, so until then the job wastes less on fewer.";

  SerialSectionJudge(Moment moment, Votes votes, DebtBook book) {
    super(moment, votes, book);
  }

  @Override
  protected double lostShare(Member member, Step step) {
    if (!member.worksAlone(step)) {
      return 0;
    }
    // It began within the step before.
    int index = member.steps().indexOf(step);
    Stretch time = member.steps().get(Math.max(0, index - 1)).time().through(step.time());
    Track track = member.track();
    double lead = track.busy(time) - member.circle().meanBut(track, time, Track::awake);
    boolean begins = index > 0 && !member.worksAlone(member.steps().get(index - 1));
    return begins ? lead * time.seconds() / step.time().seconds() : lead;
  }

  @Override
  protected double limit(Debt debt) {
    return moment.threshold(SerialSectionDetector.SHARE);
  }

  @Override
  protected boolean isAHabit(Debt debt, double lastingSeconds) {
    return debt.getSpells() > 1 || moment.ending || debt.getLost() >= 6 * lastingSeconds;
  }

  @Override
  protected Suspicion blame(Debtor worst, Culprits culprits, double coreHoursLost) {
    Debt debt = worst.debt();
    double share = shareOfTheJob(debt.getLost());
    int others = worst.member().circle().ranks - 1;
    String summary =
        "%s alone for %s of the time, while %s idle and waiting."
            .formatted(
                culprits.with("works", "work"),
                Units.percent(share),
                others == 1
                    ? "the other rank is"
                    : "the other " + Units.count(others, "rank") + " are");
    return culprits.blame(
        FindingKind.SERIAL_SECTION,
        Severity.WARNING,
        summary,
        List.of(new Evidence("time in which it works alone", share, null, "s/s", null)),
        Advice.byApplication(moment.view.software(), Topic.SERIAL_SECTION, ADVICE),
        coreHoursLost);
  }
}
