package org.laggard.analysis.detect.slowinit;

import java.util.List;
import java.util.Set;
import org.laggard.analysis.detect.Detector;
import org.laggard.analysis.detect.Judge;
import org.laggard.analysis.detect.Memory;
import org.laggard.analysis.detect.Moment;
import org.laggard.analysis.detect.Votes;
import org.laggard.analysis.launch.StartupLimits;
import org.laggard.schemas.FindingKind;

/**
 * MPI_Init lets no rank out before all are in, so the last to enter is the culprit, and those that
 * spend longest there are its victims. A rank is timed from the start of its host's processes, so
 * one that the launch made late is not blamed again.
 */
public final class SlowInitDetector extends Detector {
  public SlowInitDetector() {
    super(FindingKind.SLOW_INIT, Course.START_UP, List.of(StartupLimits.INIT_LIMIT), Set.of());
  }

  @Override
  protected Judge judge(Moment moment, Votes votes, Memory memory) {
    return new SlowInitJudge(moment, votes);
  }
}
