package org.laggard.explain.judge;

import static java.util.Objects.requireNonNullElse;
import static org.laggard.schemas.FindingKind.SLOW_LAUNCH;
import static org.laggard.schemas.Severity.WARNING;
import static org.laggard.schemas.Units.list;
import static org.laggard.schemas.Units.preciseSeconds;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.laggard.analysis.launch.LaunchAdvice;
import org.laggard.analysis.launch.StartupLimits;
import org.laggard.analysis.model.Thresholds;
import org.laggard.explain.model.Hints;
import org.laggard.explain.model.LaunchLog;
import org.laggard.explain.model.LaunchLog.Hop;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.HostTimeline;
import org.laggard.schemas.Launcher;
import org.laggard.schemas.Startup;
import org.laggard.schemas.Units;

/**
 * A launcher's log. It has no clock, so lateness is read from the order of its lines: a parent is
 * late when it starts a child only after most other hosts have run the program. A quick launch can
 * have that order by chance, so the whole must also be slow.
 */
record LaunchLogAnalysis(LaunchLog log, Draft draft) {
  void explain(Hints hints) {
    draft.ranks(log.ranks(), hints);
    double given = requireNonNullElse(hints.wallSeconds(), Double.NaN);
    double seconds = log.realSeconds() >= 0 ? log.realSeconds() : given;
    boolean slow = seconds > limitSeconds(log);
    List<Hop> late = lateHops(log);
    if (!log.hops().isEmpty()) {
      tellTree(slow ? late : List.of());
    }
    if (!log.unreachable().isEmpty()) {
      raiseUnreachable(log.unreachable());
    } else if (Double.isNaN(seconds)) {
      draft.noteIf(!late.isEmpty(), "%s.", lateness(late));
      draft.noteIf(
          !log.answers().isEmpty(),
          "The log does not say how long the launch took: run it under `time`, or give `--wall`.");
    } else if (log.answers().isEmpty()) {
      draft.note(
          "The command took %s with its program, so the launch's own part is unknown: time `mpirun hostname` on the same hosts, or use `laggard run`.",
          preciseSeconds(seconds));
    } else if (slow) {
      raiseSlow(late, seconds);
    } else {
      draft.note(
          "The launch took %s, which is not slow for %s.", preciseSeconds(seconds), hosts(log));
    }
    tellSilentHosts();
    var placed = log.ranksByHost().stream().map(on -> on.host() + " (" + on.ranks() + ")").toList();
    draft.noteIf(!placed.isEmpty(), "Ranks by host: %s.", list(placed));
    draft.noteIf(
        log.hops().isEmpty(),
        "The log has none of Hydra's launch lines; `I_MPI_HYDRA_DEBUG=1` adds them.");
  }

  static double limitSeconds(LaunchLog log) {
    return StartupLimits.launchSeconds(Thresholds.defaults(), log.hosts().size());
  }

  static String hosts(LaunchLog log) {
    return Units.count(log.hosts().size(), "host");
  }

  static List<Hop> lateHops(LaunchLog log) {
    List<Hop> after = log.deeperHops().stream().filter(hop -> hop.answersBefore() > 0).toList();
    Set<String> suspects = new HashSet<>(parents(after));
    suspects.addAll(children(after));
    long others = log.answers().stream().filter(host -> !suspects.contains(host)).count();
    List<Hop> late = after.stream().filter(hop -> 2L * hop.answersBefore() > others).toList();
    // A parent that was itself started late is a victim.
    Set<String> victims = Set.copyOf(children(late));
    return late.stream().filter(hop -> !victims.contains(hop.parent())).toList();
  }

  private static String lateness(List<Hop> late) {
    return list(parents(late))
        + " started "
        + list(children(late))
        + " only after most other hosts had answered";
  }

  private void tellTree(List<Hop> late) {
    List<Hop> deeper = log.deeperHops();
    String wide = log.treeWidth() == null ? "" : " " + log.treeWidth() + " wide";
    String through = deeper.size() + " of them through " + list(parents(deeper));
    draft.noteIf(
        deeper.isEmpty(), "The log shows %s, started directly by the launcher.", hosts(log));
    draft.noteIf(
        !deeper.isEmpty(), "The launcher starts %s as a tree%s: %s.", hosts(log), wide, through);
    Set<Hop> slow = Set.copyOf(late);
    Map<String, HostTimeline> hosts = new LinkedHashMap<>();
    for (Hop hop : log.hops()) {
      hosts.putIfAbsent(hop.parent(), HostTimeline.newBuilder().setHost(hop.parent()).build());
      var child = HostTimeline.newBuilder().setHost(hop.child()).setParent(hop.parent());
      hosts.putIfAbsent(hop.child(), child.setSlow(slow.contains(hop)).build());
    }
    Double seconds =
        log.answers().isEmpty() || Double.isNaN(log.realSeconds()) ? null : log.realSeconds();
    draft.launch = new Startup(seconds, null, List.copyOf(hosts.values()), log.unreachable());
  }

  private void raiseSlow(List<Hop> late, double seconds) {
    String took = "The launch on " + hosts(log) + " took " + preciseSeconds(seconds);
    String allowed = "allowed for a launch of this size";
    var evidence = new Evidence("time of the command", seconds, limitSeconds(log), "s", allowed);
    if (log.hops().isEmpty()) {
      String advice =
          "Run it again with I_MPI_HYDRA_DEBUG=1, or under `laggard run`, to see which host is late.";
      draft.raise(SLOW_LAUNCH, WARNING, took + ".", evidence, advice);
      return;
    }
    Launcher launcher = log.treeWidth() == null ? Launcher.MPICH_HYDRA : Launcher.INTEL_HYDRA;
    took +=
        ", and " + (late.isEmpty() ? "the order of the log points to no parent" : lateness(late));
    String advice =
        late.isEmpty()
            ? LaunchAdvice.slowLaunch(launcher)
            : LaunchAdvice.lateParents(parents(late), launcher);
    draft.raise(SLOW_LAUNCH, WARNING, took + ".", evidence, advice).setHosts(parents(late));
    draft.note(
        "The log has no clock: it shows the order of events, and neither how late each was nor why. The last to answer was %s. `laggard run` times every hop, even for a program that never calls MPI_Init.",
        log.answers().get(log.answers().size() - 1));
  }

  private void raiseUnreachable(List<String> hosts) {
    Stream<Hop> tries = log.hops().stream().filter(hop -> hop.child().equals(hosts.get(0)));
    String parent = tries.map(Hop::parent).findFirst().orElse("the launch host");
    String summary = "The launch never completed, as " + list(hosts) + " could not be started.";
    var evidence = new Evidence("hosts not started", (double) hosts.size(), null, "", null);
    String advice = LaunchAdvice.unreachable(hosts.get(0), parent);
    draft.raise(SLOW_LAUNCH, WARNING, summary, evidence, advice).setHosts(hosts);
  }

  private void tellSilentHosts() {
    Set<String> answered = Set.copyOf(log.answers());
    List<String> silent = log.hosts().stream().filter(host -> !answered.contains(host)).toList();
    boolean known = answered.size() > 1 && Set.copyOf(log.hosts()).containsAll(answered);
    draft.noteIf(known && !silent.isEmpty(), "The log holds no answer from %s.", list(silent));
    Set<String> parents = Set.copyOf(parents(log.hops()));
    var idle =
        new ArrayList<>(
            children(log.hops().stream().filter(hop -> hop.subtreeSize() > 1).toList()));
    idle.removeAll(parents);
    draft.noteIf(
        !idle.isEmpty(),
        "%s should have started further hosts, and the log ends before that. If the launch hung, look there first.",
        list(idle));
  }

  static List<String> parents(List<Hop> hops) {
    return hops.stream().map(Hop::parent).distinct().sorted().toList();
  }

  private static List<String> children(List<Hop> hops) {
    return hops.stream().map(Hop::child).distinct().sorted().toList();
  }
}
