package org.laggard.analysis.launch;

import static org.laggard.analysis.launch.Seconds.either;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.laggard.analysis.model.RunView;
import org.laggard.analysis.model.Suspicion;
import org.laggard.schemas.Startup;

/** Judges the start of a run, from its launcher to the last return from MPI_Init. */
public final class LaunchAnalysis {
  /** A slow start that is over stays a finding for this long, so that an alert can fire. */
  private static final double SHOWN_FOR_SECONDS = 60;

  private LaunchAnalysis() {}

  public static LaunchAssessment assess(RunView run) {
    if (run.nodes().isEmpty()) {
      return new LaunchAssessment(Startup.newBuilder().build(), List.of(), List.of());
    }
    Launch launch = new Launch(run);
    StartupLimits limits = new StartupLimits(launch);
    List<Delay> delays = LateHosts.find(launch, limits);
    SlowLaunch launching = new SlowLaunch(launch, limits);
    SlowInit init = new SlowInit(launch, limits);
    Optional<Suspicion> slowLaunch =
        delays.isEmpty() ? launching.ofWhole() : Optional.of(launching.ofCulprits(delays));
    Optional<Suspicion> slowInit = init.ofLateRanks().or(init::ofWhole);
    double launchOver = either(launch.launchSeconds(), launch.launcherEnded());
    double initOver = either(launch.lastInitLeft(), launch.launcherEnded());
    return new LaunchAssessment(
        Timeline.of(launch, delays),
        Stream.concat(
                slowLaunch.filter(found -> isRecent(launch, launchOver)).stream(),
                slowInit.filter(found -> isRecent(launch, initOver)).stream())
            .toList(),
        limits.lessons(
            slowLaunch.isPresent() ? Double.NaN : launch.launchSeconds(),
            slowInit.isPresent() ? Double.NaN : launch.initSeconds()));
  }

  private static boolean isRecent(Launch launch, double over) {
    return Double.isNaN(over) || launch.now() - over < SHOWN_FOR_SECONDS;
  }
}
