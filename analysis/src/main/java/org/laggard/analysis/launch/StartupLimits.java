package org.laggard.analysis.launch;

import java.util.List;
import org.laggard.analysis.model.Threshold;
import org.laggard.analysis.model.Thresholds;
import org.laggard.schemas.Lesson;

/** How long the start of a job of this size may take, absolutely and by what earlier ones took. */
public final class StartupLimits {
  /** A sound launch on one host takes well under a second, even with cold caches. */
  public static final Threshold LAUNCH_LIMIT =
      new Threshold("startup.launch_seconds", 2.5, 0.1, 86_400);

  /** Longer than a launch, as MPI_Init also opens the fabric and exchanges addresses. */
  public static final Threshold INIT_LIMIT = new Threshold("startup.init_seconds", 3, 0.1, 86_400);

  /** Above the second that one resent TCP connection request costs a sound host. */
  public static final Threshold LATE = new Threshold("startup.late_seconds", 1.5, 0.1, 86_400);

  /** A cold cache alone can double a step. */
  public static final Threshold RATIO = new Threshold("startup.ratio", 3, 1.1, 1000);

  /** By then TCP has asked four times, at 0, 1, 3 and 7 s, so it is no chance loss. */
  public static final Threshold STUCK = new Threshold("startup.stuck_seconds", 10, 1, 86_400);

  private static final String LAUNCH = "launchSeconds";
  private static final String INIT = "initSeconds";

  /** The fewest whose median one odd run cannot move. */
  private static final int FEWEST_EARLIER_RUNS = 3;

  /** Ranks on one node set up their shared memory and read its topology side by side. */
  private static final double INIT_SECONDS_PER_LOCAL_RANK = 0.03;

  private final Launch launch;
  private final Thresholds thresholds;
  private final int hosts;

  /** {@code usualSeconds} is what earlier runs took; NaN where there were too few. */
  public record Limit(double seconds, double usualSeconds) {}

  StartupLimits(Launch launch) {
    this.launch = launch;
    thresholds = launch.run.thresholds();
    hosts = launch.hosts.size();
  }

  /** The longest launch on this many hosts that is not slow, when no earlier one is known. */
  public static double launchSeconds(Thresholds thresholds, int hosts) {
    return thresholds.get(LAUNCH_LIMIT) * growth(hosts);
  }

  /**
   * Launchers fan out as a tree, so a launch grows far more slowly than its hosts: 1 on one host,
   * 1.7 on 20, 7 on 1,000 and 21 on 10,000.
   */
  private static double growth(int hosts) {
    return 1 + (Math.sqrt(Math.max(1, hosts)) - 1) / 5;
  }

  public Limit forLaunch() {
    return againstEarlierRuns(LAUNCH, launchSeconds(thresholds, hosts));
  }

  public Limit forInit() {
    double localRanks = Seconds.most(launch.hosts, host -> host.launch.getProcesses());
    return againstEarlierRuns(
        INIT,
        thresholds.get(INIT_LIMIT) * growth(hosts) + INIT_SECONDS_PER_LOCAL_RANK * localRanks);
  }

  /** The least lateness that counts. Among more hosts, the last is later by chance alone. */
  double lateSeconds() {
    return thresholds.get(LATE) * (1 + (Math.sqrt(hosts) - 1) / 20);
  }

  /**
   * Whether a step took too long. Where no peer gives a norm (NaN), it is held to a whole launch's
   * limit.
   */
  public boolean isLate(double seconds, double usualSeconds) {
    return seconds > Seconds.either(beyond(usualSeconds), launchSeconds(thresholds, hosts));
  }

  public boolean isStuck(double seconds) {
    return seconds >= thresholds.get(STUCK);
  }

  public List<Lesson> launchLesson() {
    return lesson(LAUNCH, launch.launchSeconds());
  }

  public List<Lesson> initLesson() {
    return lesson(INIT, launch.initSeconds());
  }

  private List<Lesson> lesson(String measure, double seconds) {
    return seconds >= 0 ? List.of(new Lesson(key(), measure, seconds)) : List.of();
  }

  private double beyond(double usualSeconds) {
    return Math.max(usualSeconds + lateSeconds(), usualSeconds * thresholds.get(RATIO));
  }

  private Limit againstEarlierRuns(String measure, double absoluteSeconds) {
    List<Double> earlier = launch.run.earlier(key(), measure);
    if (earlier.size() < FEWEST_EARLIER_RUNS) {
      return new Limit(absoluteSeconds, Double.NaN);
    }
    double usualSeconds = Seconds.median(earlier, Double::doubleValue);
    return new Limit(Math.min(absoluteSeconds, beyond(usualSeconds)), usualSeconds);
  }

  /** Launches are alike if launcher and library are, and hosts and ranks within a power of two. */
  private String key() {
    return String.join(
        "/",
        "startup",
        launch.launcher.name(),
        launch.run.software().getFamily().name(),
        Integer.toString(Integer.highestOneBit(hosts)),
        Integer.toString(Integer.highestOneBit(launch.expectedProcesses())));
  }
}
