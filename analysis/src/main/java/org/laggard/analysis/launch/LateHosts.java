package org.laggard.analysis.launch;

import static java.util.Comparator.comparing;
import static org.laggard.analysis.launch.Seconds.either;
import static org.laggard.analysis.launch.Seconds.least;
import static org.laggard.analysis.launch.Seconds.median;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.laggard.analysis.launch.Delay.Cause;
import org.laggard.schemas.HostLaunch;

/**
 * Finds the hosts that held a launch up. Each step is timed from the moment it could begin and is
 * compared with the same step elsewhere, so a host that is late only because its parent was is not
 * blamed.
 *
 * <p>Open MPI starts no rank until every daemon has reported. A daemon that arrives and is then
 * slow to report therefore looks like those that wait for it, and is not found.
 */
final class LateHosts {
  /** A launcher that gives up kills its other remote shells within this long of its own end. */
  private static final double TEAR_DOWN_SECONDS = 0.5;

  private final Launch launch;
  private final StartupLimits limits;
  private final Map<Host, Delay> delays = new HashMap<>();

  private LateHosts(Launch launch, StartupLimits limits) {
    this.launch = launch;
    this.limits = limits;
  }

  /** One delay for each culprit: those that are not over first, then the longest. */
  static List<Delay> find(Launch launch, StartupLimits limits) {
    LateHosts search = new LateHosts(launch, limits);
    search.findSlowHops();
    search.findFailedHops();
    search.findSlowSlurm();
    search.findSlowStarts();
    search.findUnheardOfStep();
    return search.delays.values().stream()
        .sorted(
            comparing((Delay delay) -> !delay.isPending())
                .thenComparing(delay -> -delay.seconds())
                .thenComparing(delay -> delay.host().name))
        .toList();
  }

  private void findSlowHops() {
    double usual = usual(host -> host.arrived() - host.hopStarted());
    for (Host parent : launch.hosts) {
      List<Delay> slow = new ArrayList<>();
      for (Host child : parent.children) {
        double until = either(child.arrived(), pending(either(child.hopEnded(), parent.now())));
        if (limits.isLate(until - child.hopStarted(), usual)) {
          slow.add(new Delay(Cause.HOP, child, until - child.hopStarted(), usual, child.arrived()));
        }
      }
      if (slow.size() > 1 && slow.size() == parent.children.size() && !Double.isNaN(usual)) {
        Delay worst = slow.stream().max(comparing(Delay::seconds)).orElseThrow();
        add(new Delay(Cause.PARENT, parent, worst.seconds(), usual, worst.over()));
      } else {
        slow.forEach(this::add);
      }
      findPause(parent, either(usual, 0));
    }
  }

  /** The longest pause of a parent between its own arrival and each hop onward. */
  private void findPause(Host parent, double usualHopSeconds) {
    if (parent.parent == null) {
      return;
    }
    double previous = parent.arrived();
    double waited = pending(parent.now()) - previous;
    if (parent.part.getExpectsHops()
        && parent.children.isEmpty()
        && limits.isLate(waited, usualHopSeconds)) {
      add(new Delay(Cause.PARENT, parent, waited, Double.NaN, Double.NaN));
    }
    for (double next : parent.children.stream().mapToDouble(Host::hopStarted).sorted().toArray()) {
      if (limits.isLate(next - previous, usualHopSeconds)) {
        add(new Delay(Cause.PARENT, parent, next - previous, Double.NaN, next));
      }
      previous = next;
    }
  }

  private void findFailedHops() {
    List<Host> failed =
        launch.hosts.stream()
            .filter(host -> host.isMissing() && !Double.isNaN(pending(host.hopEnded())))
            .toList();
    // On a busy host the ends can be noticed out of order, so what ssh said counts first.
    boolean anyRefused = failed.stream().anyMatch(Host::isUnanswering);
    double first = least(failed, Host::hopEnded);
    for (Host host : failed) {
      boolean endedTheLaunch = anyRefused ? host.isUnanswering() : host.hopEnded() <= first;
      boolean killed =
          !endedTheLaunch && host.hopEnded() > launch.launcherEnded() - TEAR_DOWN_SECONDS;
      if (!killed) {
        double seconds = host.hopEnded() - host.hopStarted();
        delays.put(host, new Delay(Cause.FAILED_HOP, host, seconds, Double.NaN, Double.NaN));
      }
    }
  }

  private void findSlowSlurm() {
    double usual = usual(host -> host.at(host.part.getReleasedNanos()) - host.arrived());
    for (Host host : launch.hosts) {
      // A prolog that is gone has let its task go, whether or not the probe can see that one.
      double released =
          either(host.at(host.part.getReleasedNanos()), host.at(host.part.getLastAliveNanos()));
      double seconds = either(released, pending(host.now())) - host.arrived();
      if (host.part.getSchedulerHost() != null && limits.isLate(seconds, usual)) {
        add(new Delay(Cause.SLURM, host, seconds, usual, released));
      }
    }
  }

  /** Hosts whose processes started long after those of others, with nothing above to explain it. */
  private void findSlowStarts() {
    double begun = Math.max(0, either(launch.launcherRecognised(), 0));
    double usual = median(launch.hosts, Host::lastProcess) - begun;
    Map<Host, Double> subtreeReached = subtreeReached();
    ToDoubleFunction<Host> ready =
        host ->
            host.part.getSchedulerHost() != null
                ? begun
                : subtreeReached.getOrDefault(host, Double.NaN);
    double usualStep = median(launch.hosts, host -> host.lastProcess() - ready.applyAsDouble(host));
    for (Host host : launch.hosts) {
      boolean bySlurm = host.part.getSchedulerHost() != null;
      double started = either(host.lastProcess(), pending(host.childlessUntil()));
      double step = started - ready.applyAsDouble(host);
      if (!Double.isNaN(usual)
          && !Double.isNaN(host.arrived())
          && step > limits.lateSeconds()
          && limits.isLate(started - begun, usual)) {
        Cause cause = bySlurm ? Cause.SLURM : Cause.DAEMON;
        delays.putIfAbsent(host, new Delay(cause, host, step, usualStep, host.lastProcess()));
      }
    }
  }

  /** When the launch had reached a host and all below it; NaN while it has not. */
  private Map<Host, Double> subtreeReached() {
    Map<Host, Double> reached = new HashMap<>();
    for (int i = launch.hosts.size() - 1; i >= 0; i--) {
      Host host = launch.hosts.get(i);
      double last = host.arrived();
      for (Host child : host.children) {
        // A daemon may wait for those below it to start their own processes.
        double below = reached.getOrDefault(child, Double.NaN);
        last = Math.max(last, child.isHeard() ? Math.max(below, child.lastProcess()) : below);
      }
      reached.put(host, last);
    }
    return reached;
  }

  /** Silence may be a missing agent, so it counts only while ranks elsewhere wait in MPI_Init. */
  private void findUnheardOfStep() {
    if (launch.sum(HostLaunch::getEnteredInit) == 0 || !delays.isEmpty()) {
      return;
    }
    double waited = pending(Seconds.most(launch.hosts, Host::now)) - launch.lastProcessStarted();
    for (Host host : launch.hosts) {
      if (host.isMissing()
          && host.hop == null
          && limits.isLate(waited - launch.reportingSeconds(), Double.NaN)) {
        add(new Delay(Cause.SLURM, host, waited, Double.NaN, Double.NaN));
      }
    }
  }

  /** What a step takes. One slow host alone is no norm for itself. */
  private double usual(ToDoubleFunction<Host> seconds) {
    long done = launch.hosts.stream().mapToDouble(seconds).filter(Double::isFinite).count();
    double median = median(launch.hosts, seconds);
    return done == 1 && median > limits.lateSeconds() ? Double.NaN : median;
  }

  /** Once all processes have started, a step that seems unfinished was only not seen. */
  private double pending(double until) {
    return launch.allStarted() ? Double.NaN : until;
  }

  private void add(Delay delay) {
    delays.merge(delay.host(), delay, (a, b) -> a.seconds() >= b.seconds() ? a : b);
  }
}
