package org.laggard.explain.judge;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.launch.LaunchAdvice;
import org.laggard.analysis.launch.StartupLimits;
import org.laggard.analysis.model.Thresholds;
import org.laggard.explain.model.Hints;
import org.laggard.explain.model.LaunchLog;
import org.laggard.explain.model.LaunchLog.Hop;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.HostTimeline;
import org.laggard.schemas.Launcher;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Startup;
import org.laggard.schemas.Units;

/**
 * A launcher's log. It has no clock, so lateness is read from the order of its lines: a parent is
 * late when it starts a child only after most other hosts have run the program. A quick launch can
 * have that order by chance, so the whole must also be slow.
 */
final class LaunchLogAnalysis {
  private LaunchLogAnalysis() {}

  static void explain(LaunchLog log, Hints hints, Draft draft) {
    draft.ranks(log.ranks(), hints);
    Double seconds = log.realSeconds() != null ? log.realSeconds() : hints.wallSeconds();
    boolean slow = seconds != null && isSlow(log, seconds);
    List<Hop> late = slow || seconds == null ? lateHops(log) : List.of();
    if (!log.hops().isEmpty()) {
      tellTree(log, draft);
      draft.launch(tree(log, slow ? late : List.of()));
    }
    if (!log.failure().unreachable().isEmpty()) {
      raiseUnreachable(log, draft);
    } else if (seconds == null) {
      tellUntimed(log, late, draft);
    } else if (log.answers().isEmpty()) {
      draft.note(
          "The command took %s with its program, so the launch's own part is unknown: time `mpirun hostname` on the same hosts, or use `laggard run`.",
          Units.preciseSeconds(seconds));
    } else if (slow) {
      raiseSlow(log, late, seconds, draft);
    } else {
      draft.note(
          "The launch took %s, which is not slow for %s.",
          Units.preciseSeconds(seconds), Units.count(log.hosts().size(), "host"));
    }
    tellSilentHosts(log, draft);
    LibraryNotes.tell(log, draft);
  }

  static boolean isSlow(LaunchLog log, double seconds) {
    return seconds > limitSeconds(log);
  }

  private static double limitSeconds(LaunchLog log) {
    return StartupLimits.launchSeconds(Thresholds.defaults(), log.hosts().size());
  }

  static List<Hop> lateHops(LaunchLog log) {
    List<Hop> deeper = log.deeperHops();
    Set<String> suspects = new HashSet<>();
    deeper.stream()
        .filter(hop -> hop.answersBefore() > 0)
        .forEach(hop -> suspects.addAll(List.of(hop.parent(), hop.child())));
    long others = log.answers().stream().filter(host -> !suspects.contains(host)).count();
    List<Hop> late =
        deeper.stream()
            .filter(hop -> hop.answersBefore() > 0 && 2L * hop.answersBefore() > others)
            .toList();
    // A parent that was itself started late is a victim.
    Set<String> victims = late.stream().map(Hop::child).collect(Collectors.toSet());
    return late.stream().filter(hop -> !victims.contains(hop.parent())).toList();
  }

  private static void tellTree(LaunchLog log, Draft draft) {
    List<Hop> deeper = log.deeperHops();
    String hosts = Units.count(log.hosts().size(), "host");
    draft.note(
        deeper.isEmpty()
            ? "The log shows %s, started directly by the launcher.".formatted(hosts)
            : "The launcher starts %s as a tree%s: %d of them through %s."
                .formatted(
                    hosts,
                    log.treeWidth() == null ? "" : " " + log.treeWidth() + " wide",
                    deeper.size(),
                    Units.list(parents(deeper))));
  }

  private static Startup tree(LaunchLog log, List<Hop> late) {
    Set<Hop> slow = Set.copyOf(late);
    Map<String, HostTimeline> hosts = new LinkedHashMap<>();
    for (Hop hop : log.hops()) {
      hosts.putIfAbsent(hop.parent(), host(hop.parent(), null, false));
      hosts.putIfAbsent(hop.child(), host(hop.child(), hop.parent(), slow.contains(hop)));
    }
    Double seconds = log.answers().isEmpty() ? null : log.realSeconds();
    return new Startup(seconds, null, List.copyOf(hosts.values()), log.failure().unreachable());
  }

  private static HostTimeline host(String name, @Nullable String parent, boolean slow) {
    var host = new HostTimeline();
    host.setHost(name);
    host.setParent(parent);
    host.setSlow(slow);
    return host;
  }

  private static void tellUntimed(LaunchLog log, List<Hop> late, Draft draft) {
    if (!late.isEmpty()) {
      draft.note(
          "%s started %s only after most other hosts had answered.",
          Units.list(parents(late)), Units.list(children(late)));
    }
    if (!log.answers().isEmpty()) {
      draft.note(
          "The log does not say how long the launch took: run it under `time`, or give `--wall`.");
    }
  }

  private static void raiseSlow(LaunchLog log, List<Hop> late, double seconds, Draft draft) {
    String took =
        "The launch on %s took %s"
            .formatted(Units.count(log.hosts().size(), "host"), Units.preciseSeconds(seconds));
    List<String> parents = parents(late);
    Launcher launcher = log.treeWidth() == null ? Launcher.MPICH_HYDRA : Launcher.INTEL_HYDRA;
    draft.raise(
        FindingKind.SLOW_LAUNCH,
        Severity.WARNING,
        parents,
        List.of(),
        late.isEmpty()
            ? took + ", and the order of the log points to no parent."
            : "%s, and %s started %s only after most other hosts had answered."
                .formatted(took, Units.list(parents), Units.list(children(late))),
        new Evidence(
            "time of the command",
            seconds,
            limitSeconds(log),
            "s",
            "allowed for a launch of this size"),
        late.isEmpty()
            ? LaunchAdvice.slowLaunch(launcher)
            : LaunchAdvice.lateParents(parents, launcher));
    draft.note(
        "The log has no clock: it shows the order of events, and neither how late each was nor why. The last to answer was %s. `laggard run` times every hop, even for a program that never calls MPI_Init.",
        log.answers().get(log.answers().size() - 1));
  }

  private static void raiseUnreachable(LaunchLog log, Draft draft) {
    List<String> hosts = log.failure().unreachable();
    String parent =
        log.hops().stream()
            .filter(hop -> hop.child().equals(hosts.get(0)))
            .map(Hop::parent)
            .findFirst()
            .orElse("the launch host");
    draft.raise(
        FindingKind.SLOW_LAUNCH,
        Severity.WARNING,
        hosts,
        List.of(),
        "The launch never completed, as %s could not be started.".formatted(Units.list(hosts)),
        new Evidence("hosts not started", (double) hosts.size(), null, "", null),
        LaunchAdvice.unreachable(hosts.get(0), parent));
  }

  private static void tellSilentHosts(LaunchLog log, Draft draft) {
    Set<String> answered = Set.copyOf(log.answers());
    List<String> silent = log.hosts().stream().filter(host -> !answered.contains(host)).toList();
    if (!silent.isEmpty() && answered.size() > 1 && Set.copyOf(log.hosts()).containsAll(answered)) {
      draft.note("The log holds no answer from %s.", Units.list(silent));
    }
    Set<String> parents = Set.copyOf(parents(log.hops()));
    List<String> idle =
        children(
            log.hops().stream()
                .filter(hop -> hop.subtreeSize() > 1 && !parents.contains(hop.child()))
                .toList());
    if (!idle.isEmpty()) {
      draft.note(
          "%s should have started further hosts, and the log ends before that. If the launch hung, look there first.",
          Units.list(idle));
    }
  }

  static List<String> parents(List<Hop> hops) {
    return hops.stream().map(Hop::parent).distinct().sorted().toList();
  }

  private static List<String> children(List<Hop> hops) {
    return hops.stream().map(Hop::child).distinct().sorted().toList();
  }
}
