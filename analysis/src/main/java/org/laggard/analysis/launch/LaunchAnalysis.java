package org.laggard.analysis.launch;

import static org.laggard.analysis.launch.Seconds.either;

import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.laggard.analysis.model.RunView;
import org.laggard.analysis.model.Suspicion;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.RunState;
import org.laggard.schemas.Startup;

/** Judges the start of a run, from its launcher to the last return from MPI_Init. */
public final class LaunchAnalysis {
  /** A slow start that is over stays a finding for this long, so that an alert can fire. */
  private static final double SHOWN_FOR_SECONDS = 60;

  private LaunchAnalysis() {}

  public static LaunchAssessment assess(RunView run) {
    if (run.nodes().isEmpty()) {
      return new LaunchAssessment(Startup.newBuilder().build(), List.of(), List.of(), Set.of());
    }
    Launch launch = new Launch(run);
    StartupLimits limits = new StartupLimits(launch);
    List<Delay> delays = LateHosts.find(launch, limits);
    SlowLaunch launching = new SlowLaunch(launch, limits);
    SlowInit init = new SlowInit(launch, limits);
    Optional<Suspicion> slowLaunch =
        delays.isEmpty() ? launching.ofWhole() : Optional.of(launching.ofCulprits(delays));
    Optional<Suspicion> slowInit = init.ofLateRanks().or(init::ofWhole);
    double launchOver = either(launch.launchSeconds(), either(launch.ended(), allOver(delays)));
    double initOver = either(launch.lastInitLeft(), launch.ended());
    Set<FindingKind> disproved = EnumSet.noneOf(FindingKind.class);
    if (slowLaunch.isEmpty() && launch.allStarted()) {
      disproved.add(FindingKind.SLOW_LAUNCH);
    }
    if (slowInit.isEmpty() && !Double.isNaN(launch.lastInitLeft())) {
      disproved.add(FindingKind.SLOW_INIT);
    }
    return new LaunchAssessment(
        Timeline.of(launch, delays),
        Stream.concat(
                slowLaunch.filter(found -> isShown(found, launch, launchOver)).stream(),
                slowInit.filter(found -> isShown(found, launch, initOver)).stream())
            .toList(),
        limits.lessons(
            slowLaunch.isPresent() ? Double.NaN : launch.launchSeconds(),
            slowInit.isPresent() ? Double.NaN : launch.initSeconds()),
        disproved);
  }

  private static double allOver(List<Delay> delays) {
    return delays.stream().anyMatch(Delay::isPending)
        ? Double.NaN
        : Seconds.most(delays, Delay::over);
  }

  /** Old news opens no finding, but corrects one that was worded while the outcome was unknown. */
  private static boolean isShown(Suspicion found, Launch launch, double over) {
    RunView run = launch.run;
    boolean recent = Double.isNaN(over) || launch.now() - over < SHOWN_FOR_SECONDS;
    Finding known =
        run.findings().stream().filter(old -> old.getKind() == found.kind()).findAny().orElse(null);
    if (known == null) {
      return recent && (!Double.isNaN(over) || run.nodes().stream().anyMatch(run::isFresh));
    }
    boolean live = run.state() == RunState.LAUNCHING || run.state() == RunState.RUNNING;
    boolean wouldReopen = live && known.getResolvedAt() != null;
    return recent || (!wouldReopen && !known.getSummary().equals(found.summary()));
  }
}
