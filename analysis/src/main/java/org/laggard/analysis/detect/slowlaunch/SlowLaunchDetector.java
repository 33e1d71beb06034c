package org.laggard.analysis.detect.slowlaunch;

import java.util.List;
import java.util.Set;
import org.laggard.analysis.detect.Detector;
import org.laggard.analysis.detect.Judge;
import org.laggard.analysis.detect.Memory;
import org.laggard.analysis.detect.Moment;
import org.laggard.analysis.detect.Votes;
import org.laggard.analysis.launch.StartupLimits;
import org.laggard.schemas.FindingKind;

/** From the launcher's start to that of the processes. It names the host whose subtree is late. */
public final class SlowLaunchDetector extends Detector {
  public SlowLaunchDetector() {
    super(
        FindingKind.SLOW_LAUNCH,
        Course.START_UP,
        List.of(
            StartupLimits.LAUNCH_LIMIT,
            StartupLimits.STUCK,
            StartupLimits.LATE,
            StartupLimits.RATIO),
        Set.of());
  }

  @Override
  protected Judge judge(Moment moment, Votes votes, Memory memory) {
    return new SlowLaunchJudge(moment, votes);
  }
}
