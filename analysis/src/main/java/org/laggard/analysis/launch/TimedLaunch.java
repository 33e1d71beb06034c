package org.laggard.analysis.launch;

import java.util.List;
import org.laggard.analysis.model.RunView;
import org.laggard.schemas.Startup;

/** The start of a run, with its limits and the hosts that were late, the worst first. */
public record TimedLaunch(Launch launch, StartupLimits limits, List<Delay> delays) {
  /** Of a run with at least one node. */
  public static TimedLaunch of(RunView run) {
    var launch = new Launch(run);
    var limits = new StartupLimits(launch);
    return new TimedLaunch(launch, limits, LateHosts.find(launch, limits));
  }

  public Startup timeline() {
    return Timeline.of(launch, delays);
  }
}
