package org.laggard.analysis.launch;

import static org.laggard.analysis.launch.Seconds.either;
import static org.laggard.analysis.launch.Seconds.later;
import static org.laggard.analysis.launch.Seconds.least;
import static org.laggard.analysis.launch.Seconds.most;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.model.RunView;
import org.laggard.schemas.HostLaunch;
import org.laggard.schemas.Launcher;
import org.laggard.schemas.LauncherProcess;

/** One launch as a whole. Instants are seconds from its start, and NaN until they have come. */
final class Launch {
  /** srun waits for the scheduler first. A longer wait than this is the queue, not the launch. */
  private static final double LONGEST_STEP_CREATION_SECONDS = 2;

  final RunView run;
  final Launcher launcher;

  /** Parents before their children. */
  final List<Host> hosts;

  private final Host root;
  private final @Nullable LauncherProcess process;
  private final boolean startKnown;
  private final double startBrokerSeconds;
  private final double firstProgram;
  private final boolean allStarted;

  Launch(RunView run) {
    this.run = run;
    launcher = run.software().getLauncher();
    hosts = new ArrayList<>(LaunchTree.of(run.nodes()));
    root =
        hosts.stream()
            .filter(host -> host.part.getLauncher() != null)
            .findFirst()
            .orElse(Host.unheard(""));
    process = root.part.getLauncher();
    double start = findStart();
    startKnown = !Double.isNaN(start);
    startBrokerSeconds =
        either(start, either(least(hosts, h -> h.at(h.launch.getFirstProcessNanos())), 0));
    hosts.forEach(host -> host.offsetSeconds -= startBrokerSeconds);
    firstProgram = least(hosts, host -> host.at(host.launch.getFirstProgramNanos()));
    allStarted = findAllStarted();
    if (!allStarted) {
      hosts.addAll(LaunchTree.unheardOfStep(hosts));
    }
  }

  private double findStart() {
    double started = process == null ? Double.NaN : root.at(process.getStartedNanos());
    double firstArrival = least(hosts, Host::arrived);
    boolean queued =
        launcher == Launcher.SRUN && firstArrival - started > LONGEST_STEP_CREATION_SECONDS;
    return queued ? firstArrival : either(started, firstArrival);
  }

  // A host without an agent shows no processes, so what followed their start counts as proof too.
  private boolean findAllStarted() {
    boolean succeeded = process != null && Objects.equals(process.getExitStatus(), 0);
    return succeeded
        || sum(HostLaunch::getLeftInit) > 0
        || sum(HostLaunch::getProcesses) >= Math.max(1, expectedProcesses());
  }

  int expectedProcesses() {
    int expected = Objects.requireNonNullElse(run.worldSize(), 0);
    for (Host host : hosts) {
      expected = Math.max(expected, Objects.requireNonNullElse(host.part.getExpectedTasks(), 0));
    }
    return expected;
  }

  int sum(ToIntFunction<HostLaunch> count) {
    return hosts.stream().mapToInt(host -> count.applyAsInt(host.launch)).sum();
  }

  boolean allStarted() {
    return allStarted;
  }

  /** The broker's present. */
  double now() {
    return run.nowMillis() / 1e3 - startBrokerSeconds;
  }

  double launcherRecognised() {
    return process == null ? Double.NaN : root.at(process.getRecognisedNanos());
  }

  double launcherEnded() {
    return process == null ? Double.NaN : root.at(process.getEndedNanos());
  }

  boolean launcherHasEnded() {
    return !Double.isNaN(launcherEnded());
  }

  double firstProgram() {
    return firstProgram;
  }

  /** A wrapper script is part of the launch for as long as it holds back every rank. */
  double processStarted(Host host) {
    return host.launch.getEnteredInit() == 0
        ? host.lastProcess()
        : later(host.lastProcess(), firstProgram);
  }

  double lastProcessStarted() {
    return most(hosts, this::processStarted);
  }

  double launchSeconds() {
    return startKnown && allStarted ? lastProcessStarted() : Double.NaN;
  }

  double lastInitLeft() {
    boolean allLeft = sum(HostLaunch::getEnteredInit) == sum(HostLaunch::getLeftInit);
    return allLeft ? most(hosts, host -> host.at(host.launch.getLastInitLeftNanos())) : Double.NaN;
  }

  double initSeconds() {
    return lastInitLeft() - lastProcessStarted();
  }

  /** What a wait of the whole job costs. Before ranks have been seen, a task counts as a core. */
  double coreHours(double seconds) {
    int cores = run.nodes().stream().mapToInt(node -> node.getTotal().getCores()).sum();
    return Math.max(cores, Math.max(expectedProcesses(), hosts.size())) * seconds / 3600;
  }
}
