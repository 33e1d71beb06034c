package org.laggard.agent.node;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads what a process's control groups, v1 or v2, do to it. */
public final class ControlGroups {
  private static final String MOUNTS = "/sys/fs/cgroup";

  private final KernelFiles kernel;

  /** Where the agent's cgroup namespace begins in the v2 mount, once that has been needed. */
  private @Nullable String namespaceRoot;

  public ControlGroups(KernelFiles kernel) {
    this.kernel = kernel;
  }

  /** The files that tell whether the process is frozen. Each answers for the groups above too. */
  public List<String> freezerFiles(int pid) {
    String groups = kernel.text("/proc/" + pid + "/cgroup");
    var files = new ArrayList<String>();
    String legacy = groupOf(groups, "freezer");
    if (legacy != null) {
      files.add(MOUNTS + "/freezer" + legacy + "/freezer.state");
    }
    String unified = groupOf(groups, "");
    if (unified != null) {
      files.add((legacy == null ? MOUNTS : MOUNTS + "/unified") + unified + "/cgroup.events");
    }
    return files;
  }

  /** A v1 group stays FREEZING while one of its processes cannot be frozen, though the rest are. */
  public boolean saysFrozen(String freezerFile) {
    String text = kernel.text(freezerFile);
    return text.startsWith("FROZEN") || text.startsWith("FREEZING") || text.contains("frozen 1");
  }

  /** The most that a CPU quota has held back the process's control group or one above it. */
  public @Nullable Long quotaThrottledNanos(int pid) {
    String groups = kernel.text("/proc/" + pid + "/cgroup");
    String legacy = groupOf(groups, "cpu");
    if (legacy != null) {
      return mostThrottled(MOUNTS + "/cpu", legacy, "\nthrottled_time", 1);
    }
    String unified = groupOf(groups, "");
    return unified == null ? null : mostThrottled(MOUNTS, unified, "\nthrottled_usec", 1000);
  }

  /** In v2 the controller is the empty string. */
  private @Nullable String groupOf(String groups, String controller) {
    for (String line : groups.lines().toList()) {
      String[] fields = line.split(":", 3);
      if (fields.length == 3 && List.of(fields[1].split(",", -1)).contains(controller)) {
        return !fields[2].startsWith("/..")
            ? fields[2]
            : controller.isEmpty() ? outsideNamespace(fields[2]) : null;
      }
    }
    return null;
  }

  /**
   * In a pod, other pods' groups are spelled from the agent's own, with "..". They can be followed
   * where the host's hierarchy is mounted, in which the agent's group is not the top.
   */
  private @Nullable String outsideNamespace(String group) {
    if (namespaceRoot == null) {
      String pid = String.valueOf(kernel.number("/proc/self/stat"));
      namespaceRoot = groupHolding(pid, "").orElse("");
    }
    return namespaceRoot.isEmpty() ? null : Path.of(namespaceRoot + group).normalize().toString();
  }

  private Optional<String> groupHolding(String pid, String group) {
    if (kernel.text(MOUNTS + group + "/cgroup.procs").lines().anyMatch(pid::equals)) {
      return Optional.of(group);
    }
    return kernel.list(MOUNTS + group).stream()
        .map(name -> group + "/" + name)
        .filter(below -> Files.isDirectory(kernel.path(MOUNTS + below)))
        .flatMap(below -> groupHolding(pid, below).stream())
        .findFirst();
  }

  private @Nullable Long mostThrottled(String mount, String group, String label, int unitNanos) {
    Long most = null;
    for (String at = group; at.startsWith("/"); at = at.substring(0, at.lastIndexOf('/'))) {
      Long time = KernelFiles.labelled(kernel.text(mount + at + "/cpu.stat"), label);
      if (time != null && (most == null || time * unitNanos > most)) {
        most = time * unitNanos;
      }
    }
    return most;
  }
}
