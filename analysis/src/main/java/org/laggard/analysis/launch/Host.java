package org.laggard.analysis.launch;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.Hop;
import org.laggard.schemas.HostLaunch;
import org.laggard.schemas.LaunchPart;

/**
 * One host of a launch tree, with its instants as seconds on the launch's common time line. An
 * instant that has not come, or is not known, is NaN, so that every comparison with it is false.
 */
public final class Host {
  private static final HostLaunch UNHEARD =
      HostLaunch.newBuilder().setNowNanos(0).setPart(LaunchPart.newBuilder().build()).build();

  public final String name;
  public final HostLaunch launch;
  public final LaunchPart part;
  public final List<Host> children = new ArrayList<>();
  public @Nullable Host parent;
  @Nullable Hop hop;

  /** Added to the host's monotonic clock, it gives the time line. */
  double offsetSeconds;

  Host(String name, HostLaunch launch, double offsetSeconds) {
    this.name = name;
    this.launch = launch;
    this.part = launch.getPart();
    this.offsetSeconds = offsetSeconds;
  }

  /** A host that is known of only through others, as its agent has sent nothing of this run. */
  static Host unheard(String name) {
    return new Host(name, UNHEARD, Double.NaN);
  }

  boolean isHeard() {
    return !Double.isNaN(offsetSeconds);
  }

  public double at(@Nullable Long nanos) {
    return nanos == null ? Double.NaN : nanos / 1e9 + offsetSeconds;
  }

  /** The time of its latest sample. Waits are measured up to this, so silence adds nothing. */
  public double now() {
    return at(launch.getNowNanos());
  }

  public double hopStarted() {
    return parent == null || hop == null ? Double.NaN : parent.at(hop.getStartedNanos());
  }

  double hopAnswered() {
    return parent == null || hop == null ? Double.NaN : parent.at(hop.getArrivedNanos());
  }

  double hopEnded() {
    return parent == null || hop == null ? Double.NaN : parent.at(hop.getEndedNanos());
  }

  public double arrived() {
    return Seconds.either(hopAnswered(), at(part.getArrivedNanos()));
  }

  public double lastProcess() {
    return at(launch.getLastProcessNanos());
  }

  /** Until when it is known to have started no process. That none left a mark does not show it. */
  public double childlessUntil() {
    return at(part.getChildlessNanos());
  }

  /** Whether it runs processes that the probe cannot see. */
  boolean hasUnseenTasks() {
    return part.getUnseenTasks() > 0 && launch.getEnteredInit() == 0;
  }

  /** Whether it is a real host that the launch could not connect to. */
  boolean isUnanswering() {
    return isMissing() && hop != null && hop.getUnanswered();
  }

  /** Whether nothing shows that the launch has reached it. */
  boolean isMissing() {
    return !isHeard() && Double.isNaN(hopAnswered());
  }
}
