package org.laggard.analysis.launch;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.laggard.schemas.LaunchPart;
import org.laggard.schemas.Launcher;
import org.laggard.schemas.LauncherProcess;
import org.laggard.schemas.state.NodeDigest;

/**
 * The hosts that a launch has reached, or may have, and whose agents have said nothing of it.
 *
 * @param hosts those that can be named
 * @param unnamed there are others, as srun does not say where it started its tasks
 */
public record Awaited(List<String> hosts, boolean unnamed, boolean launchHost) {
  public static Awaited of(List<NodeDigest> nodes) {
    List<Host> tree = HostTree.of(nodes);
    List<LaunchPart> parts = tree.stream().map(host -> host.part).toList();
    LauncherProcess launcher =
        parts.stream().map(LaunchPart::getLauncher).filter(Objects::nonNull).findAny().orElse(null);
    boolean launchHost =
        launcher == null && parts.stream().anyMatch(LaunchPart::getLauncherReports);
    int processes = tree.stream().mapToInt(host -> host.launch.getProcesses()).sum();
    int expected =
        parts.stream()
            .map(LaunchPart::getExpectedTasks)
            .filter(Objects::nonNull)
            .reduce(0, Math::max);
    if (expected > 0 && processes >= expected) {
      return new Awaited(List.of(), false, launchHost);
    }
    boolean succeeded = launcher != null && Objects.equals(launcher.getExitStatus(), 0);
    List<String> hosts =
        Stream.concat(
                tree.stream().filter(host -> !host.isHeard() && (succeeded || !host.isMissing())),
                HostTree.unheardOfStep(tree).stream())
            .map(host -> host.name)
            .sorted()
            .toList();
    boolean byScheduler =
        parts.stream().anyMatch(LaunchPart::getUsesScheduler)
            || nodes.stream().anyMatch(node -> node.getSoftware().getLauncher() == Launcher.SRUN);
    boolean stepIsKnown = parts.stream().anyMatch(part -> part.getSchedulerHosts() != null);
    boolean tasksUntold = (launcher == null || byScheduler) && processes < expected;
    return new Awaited(hosts, !stepIsKnown && (byScheduler || tasksUntold), launchHost);
  }

  public boolean anyComputeNode() {
    return unnamed || !hosts.isEmpty();
  }
}
