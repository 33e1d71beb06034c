package org.laggard.analysis.detect.slowlaunch;

import static org.laggard.analysis.launch.Seconds.either;
import static org.laggard.analysis.launch.Seconds.least;
import static org.laggard.analysis.launch.Seconds.median;
import static org.laggard.analysis.launch.Seconds.most;
import static org.laggard.schemas.Units.list;
import static org.laggard.schemas.Units.seconds;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.laggard.analysis.detect.Moment;
import org.laggard.analysis.detect.StartUpJudge;
import org.laggard.analysis.detect.Votes;
import org.laggard.analysis.launch.Awaited;
import org.laggard.analysis.launch.Delay;
import org.laggard.analysis.launch.Delay.Cause;
import org.laggard.analysis.launch.Host;
import org.laggard.analysis.launch.LaunchAdvice;
import org.laggard.analysis.launch.StartupLimits.Limit;
import org.laggard.analysis.model.Suspicion;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.HostLaunch;
import org.laggard.schemas.Lesson;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Units;

/** Words a {@code slow_launch}: by its culprits if it has any, else by its longest stage. */
final class SlowLaunchJudge extends StartUpJudge {
  private record Stage(double seconds, String where, String advice) {}

  SlowLaunchJudge(Moment moment, Votes votes) {
    super(moment, votes);
  }

  @Override
  protected Optional<Suspicion> slow() {
    List<Delay> delays = moment.start.delays();
    return delays.isEmpty() ? ofWhole() : Optional.of(ofCulprits(delays));
  }

  @Override
  protected double over() {
    List<Delay> delays = moment.start.delays();
    double delaysOver =
        delays.stream().anyMatch(Delay::isPending) ? Double.NaN : most(delays, Delay::over);
    return either(launch.launchSeconds(), either(launch.ended(), delaysOver));
  }

  @Override
  protected boolean disproves() {
    return launch.allStarted() && slow().isEmpty();
  }

  @Override
  protected List<Lesson> lessons() {
    return slow().isEmpty() ? limits.launchLesson() : List.of();
  }

  private Suspicion ofCulprits(List<Delay> delays) {
    Delay worst = delays.get(0);
    List<String> alike = names(delays.stream().filter(d -> d.cause() == worst.cause()).toList());
    List<String> others = names(delays.stream().filter(d -> d.cause() != worst.cause()).toList());
    boolean stuckOnAHost =
        !launch.launcherHasEnded()
            && delays.stream()
                .anyMatch(d -> d.isUnreachableHost(launch) && limits.isStuck(waitedSeconds(d)));
    List<Evidence> evidence = new ArrayList<>();
    String step = stepName(worst.cause()) + (delays.size() > 1 ? " at " + worst.host().name : "");
    evidence.add(evidence(step, worst.seconds(), worst.usualSeconds(), "for the typical host"));
    if (!Double.isNaN(launch.launchSeconds())) {
      evidence.add(evidence("launch", launch.launchSeconds(), limits.forLaunch()));
    }
    return new Suspicion(
            FindingKind.SLOW_LAUNCH,
            stuckOnAHost ? Severity.CRITICAL : Severity.WARNING,
            names(delays),
            List.of(),
            summary(worst, alike) + (others.isEmpty() ? "" : " Also late: " + list(others) + "."),
            evidence,
            advice(worst, alike),
            launch.coreHours(
                most(
                    delays,
                    d -> d.cause() == Cause.FAILED_HOP ? waitedSeconds(d) : d.lostSeconds())))
        .againstHosts(delays.stream().allMatch(delay -> delay.isTheHostsOwn(launch)));
  }

  /** A launcher may go on waiting for a host whose remote shell has failed. */
  private double waitedSeconds(Delay delay) {
    Host parent = delay.host().parent;
    return delay.cause() == Cause.FAILED_HOP && parent != null
        ? either(launch.launcherEnded(), parent.now()) - delay.host().hopStarted()
        : delay.seconds();
  }

  private String summary(Delay worst, List<String> alike) {
    String hosts = list(alike);
    String time = (alike.size() == 1 ? "" : "up to ") + seconds(worst.seconds());
    if (!worst.isPending()) {
      return "%s held the launch up: %s took %s.".formatted(hosts, step(worst), time);
    }
    if (worst.cause() == Cause.FAILED_HOP) {
      return "The launch never arrived on %s: %s ended after %s without getting there."
          .formatted(hosts, step(worst), time);
    }
    return launch.launcherHasEnded()
        ? "The launch ended while it waited for %s: %s was not done after %s."
            .formatted(hosts, step(worst), time)
        : "The launch is waiting for %s: %s has taken %s so far."
            .formatted(hosts, step(worst), time);
  }

  private static String step(Delay delay) {
    Host host = delay.host();
    return switch (delay.cause()) {
      case HOP, FAILED_HOP -> "the remote shell from " + parentName(host);
      case PARENT ->
          host.children.isEmpty()
              ? "starting the hosts below " + host.name
              : "the step from %s to its children %s"
                  .formatted(host.name, list(host.children.stream().map(c -> c.name).toList()));
      case DAEMON -> "the step from the daemon's arrival to the start of its processes";
      case SLURM -> "Slurm's start of the tasks, prolog included,";
    };
  }

  private static String stepName(Cause cause) {
    return switch (cause) {
      case HOP, FAILED_HOP -> "remote shell";
      case PARENT -> "passing the launch on";
      case DAEMON -> "daemon to process start";
      case SLURM -> "Slurm's start of the tasks";
    };
  }

  private String advice(Delay worst, List<String> hosts) {
    return switch (worst.cause()) {
      case HOP, FAILED_HOP ->
          worst.isPending()
              ? LaunchAdvice.unreachable(worst.host().name, parentName(worst.host()))
              : LaunchAdvice.slowHop(worst.host().name, parentName(worst.host()), launch.launcher);
      case PARENT -> LaunchAdvice.lateParents(hosts, launch.launcher);
      case DAEMON -> LaunchAdvice.slowDaemon(hosts, launch.launcher, launch.hosts.size());
      case SLURM -> LaunchAdvice.slowSlurm(worst.host().name);
    };
  }

  /** A launch that is slow everywhere alike. */
  private Optional<Suspicion> ofWhole() {
    Limit limit = limits.forLaunch();
    double taken = either(launch.launchSeconds(), secondsWithoutAProcess());
    if (!(taken > limit.seconds())) {
      return Optional.empty();
    }
    Stage stage = longestStage(taken);
    String summary =
        launch.allStarted()
            ? "The launch on %s took %s, %s of it %s."
                .formatted(
                    Units.count(launch.hosts.size(), "host"),
                    seconds(taken),
                    stage.seconds() > taken / 2 ? "most" : "the largest part",
                    stage.where())
            : "The launch had started no process of the job after %s.".formatted(seconds(taken));
    return Optional.of(
        new Suspicion(
            FindingKind.SLOW_LAUNCH,
            Severity.WARNING,
            List.of(),
            List.of(),
            summary,
            List.of(evidence("launch", taken, limit)),
            stage.advice(),
            launch.coreHours(taken - either(limit.usualSeconds(), 0))));
  }

  /** NaN unless every host that the launch has reached was seen to have started nothing. */
  private double secondsWithoutAProcess() {
    if (launch.allStarted()
        || launch.sum(HostLaunch::getProcesses) > 0
        || Double.isNaN(launch.launcherRecognised())
        || launch.hosts.stream().anyMatch(host -> Double.isNaN(host.childlessUntil()))
        || Awaited.of(launch.run.nodes()).anyComputeNode()) {
      return Double.NaN;
    }
    return least(launch.hosts, Host::childlessUntil);
  }

  private Stage longestStage(double taken) {
    List<Host> hosts = launch.hosts;
    List<Stage> stages =
        List.of(
            new Stage(
                launch.launcherRecognised(),
                "in the script that starts the launcher",
                LaunchAdvice.SLOW_SCRIPT),
            new Stage(
                median(hosts, host -> host.arrived() - host.hopStarted()),
                "in the remote shells",
                LaunchAdvice.slowShells(launch.launcher)),
            new Stage(
                median(hosts, host -> host.at(host.part.getReleasedNanos()) - host.arrived()),
                "in Slurm's start of the tasks",
                LaunchAdvice.slowSlurm(hosts.get(0).name)),
            new Stage(
                launch.firstProgram() - most(hosts, Host::lastProcess),
                "between the start of the ranks' wrapper script and that of the program",
                LaunchAdvice.SLOW_WRAPPER));
    double rest = taken - stages.stream().mapToDouble(stage -> either(stage.seconds(), 0)).sum();
    Stage longest =
        new Stage(
            rest,
            "in the launcher and in loading the program",
            LaunchAdvice.slowLaunch(launch.launcher));
    for (Stage stage : stages) {
      longest = stage.seconds() > longest.seconds() ? stage : longest;
    }
    return longest;
  }

  private static String parentName(Host host) {
    return host.parent == null ? "the launch host" : host.parent.name;
  }

  private static List<String> names(List<Delay> delays) {
    return delays.stream().map(delay -> delay.host().name).toList();
  }
}
