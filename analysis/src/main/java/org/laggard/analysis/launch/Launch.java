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
import org.laggard.schemas.state.NodeDigest;

/** One launch as a whole. Instants are seconds from its start, and NaN until they have come. */
public final class Launch {
  /** srun waits for the scheduler first. A longer wait than this is the queue, not the launch. */
  private static final double LONGEST_STEP_CREATION_SECONDS = 2;

  public final RunView run;
  public final Launcher launcher;

  /** Parents before their children. */
  public final List<Host> hosts;

  private final Host root;
  private final @Nullable LauncherProcess process;
  private final boolean startKnown;
  private final double startBrokerSeconds;
  private final double firstProgram;
  private final double firstInitLeft;
  private final boolean allStarted;
  private final boolean fewAreUnanswering;
  private final double usualProcessesPerHost;

  Launch(RunView run) {
    this.run = run;
    launcher = run.software().getLauncher();
    hosts = new ArrayList<>(HostTree.of(run.nodes()));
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
    firstInitLeft = least(hosts, host -> host.at(host.launch.getLastInitLeftNanos()));
    allStarted = findAllStarted();
    fewAreUnanswering =
        2 * hosts.stream().filter(Host::isUnanswering).count()
            <= hosts.stream().filter(host -> host.hop != null).count();
    usualProcessesPerHost =
        Seconds.median(
            hosts.stream().filter(host -> host.launch.getProcesses() > 0).toList(),
            host -> host.launch.getProcesses());
    if (!allStarted) {
      hosts.addAll(HostTree.unheardOfStep(hosts));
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
    // Unseen processes do not say how many they are to be, so a host may have been given none.
    return succeeded()
        || (hosts.stream().anyMatch(Host::hasUnseenTasks)
            && hosts.stream().noneMatch(Host::isMissing))
        || (sum(HostLaunch::getLeftInit) > 0
            && !(mayAwaitRecords() && hosts.stream().anyMatch(this::isYetToReport)))
        || allProcessesAreSeen();
  }

  private boolean allProcessesAreSeen() {
    return sum(HostLaunch::getProcesses) >= Math.max(1, expectedProcesses());
  }

  /** Whether the host's latest record is from before it started its processes. */
  private boolean isYetToReport(Host host) {
    return host.launch.getProcesses() == 0
        && host.arrived() <= host.now()
        && host.now() < firstInitLeft;
  }

  /** Whether ranks have left MPI_Init so lately that other hosts' records may be on their way. */
  public boolean mayAwaitRecords() {
    return !allProcessesAreSeen() && now() - firstInitLeft < reportingSeconds();
  }

  /** A record takes up to one interval, and may have just missed this look. */
  double reportingSeconds() {
    return 2 * run.intervalMillis() / 1e3;
  }

  private boolean succeeded() {
    return process != null && Objects.equals(process.getExitStatus(), 0);
  }

  int expectedProcesses() {
    int expected = Objects.requireNonNullElse(run.worldSize(), 0);
    for (Host host : hosts) {
      expected = Math.max(expected, Objects.requireNonNullElse(host.part.getExpectedTasks(), 0));
    }
    return expected;
  }

  public int sum(ToIntFunction<HostLaunch> count) {
    return hosts.stream().mapToInt(host -> count.applyAsInt(host.launch)).sum();
  }

  public boolean allStarted() {
    return allStarted;
  }

  boolean fewAreUnanswering() {
    return fewAreUnanswering;
  }

  double usualProcessesPerHost() {
    return usualProcessesPerHost;
  }

  /** The broker's present. */
  public double now() {
    return run.nowMillis() / 1e3 - startBrokerSeconds;
  }

  public double launcherRecognised() {
    return process == null ? Double.NaN : root.at(process.getRecognisedNanos());
  }

  public double launcherEnded() {
    return process == null ? Double.NaN : root.at(process.getEndedNanos());
  }

  public boolean launcherHasEnded() {
    return !Double.isNaN(launcherEnded());
  }

  /**
   * When the launcher ended or, if that is not known, when the run had left every host heard of.
   */
  public double ended() {
    boolean gone = run.nodes().stream().allMatch(NodeDigest::getLast);
    return either(launcherEnded(), gone ? most(hosts, Host::now) : Double.NaN);
  }

  public double firstProgram() {
    return firstProgram;
  }

  /** A wrapper script is part of the launch for as long as it holds back every rank. */
  public double processStarted(Host host) {
    return host.launch.getEnteredInit() == 0
        ? host.lastProcess()
        : later(host.lastProcess(), firstProgram);
  }

  public double lastProcessStarted() {
    return most(hosts, this::processStarted);
  }

  public double launchSeconds() {
    return startKnown && allStarted ? lastProcessStarted() : Double.NaN;
  }

  public double lastInitLeft() {
    boolean allLeft = sum(HostLaunch::getEnteredInit) == sum(HostLaunch::getLeftInit);
    return allLeft ? most(hosts, host -> host.at(host.launch.getLastInitLeftNanos())) : Double.NaN;
  }

  public double initSeconds() {
    return lastInitLeft() - lastProcessStarted();
  }

  /** What a wait of the whole job costs. Before ranks have been seen, a task counts as a core. */
  public double coreHours(double seconds) {
    double cores = run.nodes().stream().mapToDouble(node -> node.getTotal().getCores()).sum();
    int ranks = run.nodes().stream().mapToInt(node -> node.getTotal().getRanks()).sum();
    int unseen = Math.max(0, Math.max(expectedProcesses(), hosts.size()) - ranks);
    return (cores + unseen) * seconds / 3600;
  }
}
