package org.laggard.analysis.detect;

import java.util.List;
import java.util.Optional;
import org.laggard.analysis.launch.Launch;
import org.laggard.analysis.launch.Seconds;
import org.laggard.analysis.launch.StartupLimits;
import org.laggard.analysis.launch.StartupLimits.Limit;
import org.laggard.analysis.model.RunView;
import org.laggard.analysis.model.Suspicion;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.Finding;

/** Judges one stage of a run's start. Its events are certain, so it casts no votes. */
public abstract class StartUpJudge extends Judge {
  /** A slow start that is over stays a finding for this long, so that an alert can fire. */
  private static final double SHOWN_FOR_SECONDS = 60;

  protected final Launch launch;
  protected final StartupLimits limits;

  protected StartUpJudge(Moment moment, Votes votes) {
    super(moment, votes);
    launch = moment.start.launch();
    limits = moment.start.limits();
  }

  /** What was slow about the stage, however long ago. */
  protected abstract Optional<Suspicion> slow();

  /** When the stage ended or was given up; NaN while it lasts. */
  protected abstract double over();

  @Override
  protected final Optional<Suspicion> describe(List<String> none) {
    return slow().filter(this::isShown);
  }

  /** A norm that is unknown, or that the figure does not exceed, shows nothing and is left out. */
  protected static Evidence evidence(
      String name, double seconds, double normSeconds, String comparedWith) {
    return normSeconds < seconds
        ? new Evidence(name, seconds, Seconds.shown(normSeconds), "s", comparedWith)
        : new Evidence(name, seconds, null, "s", null);
  }

  /** Against earlier runs if there were any, else against the limit. */
  protected static Evidence evidence(String name, double seconds, Limit limit) {
    return limit.usualSeconds() < seconds
        ? evidence(name, seconds, limit.usualSeconds(), "in earlier runs")
        : evidence(name, seconds, limit.seconds(), "allowed for a job of this size");
  }

  /** Old news opens no finding, but corrects one that was worded while the outcome was unknown. */
  private boolean isShown(Suspicion found) {
    RunView run = moment.view;
    double over = over();
    boolean recent = Double.isNaN(over) || launch.now() - over < SHOWN_FOR_SECONDS;
    Finding known =
        run.findings().stream().filter(old -> old.getKind() == found.kind()).findAny().orElse(null);
    if (known == null) {
      return recent && (!Double.isNaN(over) || run.nodes().stream().anyMatch(run::isFresh));
    }
    boolean wouldReopen = !moment.ending && known.getResolvedAt() != null;
    return recent || (!wouldReopen && !known.getSummary().equals(found.summary()));
  }
}
