package org.laggard.agent.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.files.ProbeDirectory;
import org.laggard.agent.launch.LaunchFile.Role;
import org.laggard.schemas.LaunchPart;
import org.laggard.schemas.Launcher;

/**
 * Tells a launch that has started nothing on this host from one whose processes leave no mark, as
 * they are statically linked, set-user-id or rid of the preload. It looks at the children of the
 * launcher and its daemons. Where it cannot, it says neither.
 */
public final class UnseenTasks {
  private static final Path PROC = Path.of("/proc");
  private static final int MOST_PARENTS = 8;
  private static final int MOST_CHILDREN = 4_096;
  private static final long TICK_NANOS = 10_000_000;

  /** A younger process may be about to leave its mark. */
  private static final long LOADED_AFTER_NANOS = 1_000_000_000;

  // Fields of proc_pid_stat(5), counted from the one after the command.
  private static final int STATE = 0;
  private static final int FLAGS = 6;
  private static final int START_TICKS = 19;
  private static final long FORKED_WITHOUT_EXEC = 0x40;

  private final Map<String, Long> startedNanosByPid = new HashMap<>();
  private boolean sawChild;
  private @Nullable Long childlessNanos;

  /** Looks again, and adds to the part what has been seen so far. */
  public void addTo(LaunchPart part, List<LaunchFile> marks, long uid, long nowNanos) {
    if (!part.getTasks().isEmpty()) {
      return;
    }
    // On a busy host, a hop's mark may be found long after its process.
    marks.stream()
        .filter(mark -> mark.role() == Role.HOP)
        .forEach(mark -> startedNanosByPid.remove(mark.environment().get("pid")));
    if (startedNanosByPid.isEmpty()) {
      try {
        look(marks, uid, nowNanos);
      } catch (IOException
          | DirectoryIteratorException
          | NumberFormatException
          | IndexOutOfBoundsException e) {
        // The process has gone, or /proc hides it.
      }
    }
    part.setUnseenTasks(startedNanosByPid.size());
    part.setUnseenStartedNanos(startedNanosByPid.values().stream().max(Long::compare).orElse(null));
    part.setChildlessNanos(childlessNanos);
  }

  private void look(List<LaunchFile> marks, long uid, long nowNanos) throws IOException {
    List<LaunchFile> parents =
        marks.stream()
            .filter(UnseenTasks::startsTasks)
            .filter(LaunchFile::isLocked)
            .limit(MOST_PARENTS)
            .toList();
    if (parents.isEmpty()) {
      return;
    }
    Set<String> children = new HashSet<>();
    for (LaunchFile parent : parents) {
      children.addAll(childrenOf(process(parent, uid)));
    }
    marks.stream()
        .filter(mark -> mark.role() == Role.HOP || mark.isLocked())
        .forEach(mark -> children.remove(mark.environment().get("pid")));
    Map<String, Long> ages = agesNanos(children.stream().limit(MOST_CHILDREN).toList());
    sawChild |= !ages.isEmpty();
    if (!sawChild) {
      childlessNanos = nowNanos;
    } else if (ages.values().stream().anyMatch(age -> age > LOADED_AFTER_NANOS)) {
      ages.forEach((pid, age) -> startedNanosByPid.put(pid, nowNanos - age));
    }
  }

  private static boolean startsTasks(LaunchFile mark) {
    return mark.role() == Role.DAEMON
        || (mark.role() == Role.LAUNCHER
            && LaunchFile.launcherIn(mark.environment(), Launcher.UNKNOWN) != Launcher.SRUN);
  }

  /** A mark is a user's word, so it may only name a process of that user. */
  private static Path process(LaunchFile mark, long uid) throws IOException {
    String ownNamespace = Files.readSymbolicLink(PROC.resolve("self/ns/pid")).toString();
    Path process = PROC.resolve(String.valueOf(mark.number("pid")));
    if (!ownNamespace.equals(mark.environment().get("pid_namespace"))
        || ProbeDirectory.ownerOf(process) != uid) {
      throw new NoSuchFileException(process.toString());
    }
    return process;
  }

  private static List<String> childrenOf(Path process) throws IOException {
    List<String> children = new ArrayList<>();
    try (DirectoryStream<Path> threads = Files.newDirectoryStream(process.resolve("task"))) {
      for (Path thread : threads) {
        children.addAll(words(Files.readString(thread.resolve("children"))));
      }
    }
    return children;
  }

  /** Of those that run their program. One that waits for a disk may still be loading it. */
  private static Map<String, Long> agesNanos(List<String> pids) throws IOException {
    double uptimeSeconds =
        Double.parseDouble(words(Files.readString(PROC.resolve("uptime"))).get(0));
    Map<String, Long> ages = new HashMap<>();
    for (String pid : pids) {
      String line = Files.readString(PROC.resolve(pid).resolve("stat"), ISO_8859_1);
      List<String> stat = words(line.substring(line.lastIndexOf(')') + 1));
      if (!stat.get(STATE).matches("[DZ]")
          && (Long.parseLong(stat.get(FLAGS)) & FORKED_WITHOUT_EXEC) == 0) {
        ages.put(
            pid,
            Math.round(uptimeSeconds * 1e9) - TICK_NANOS * Long.parseLong(stat.get(START_TICKS)));
      }
    }
    return ages;
  }

  private static List<String> words(String text) {
    return text.isBlank() ? List.of() : List.of(text.strip().split(" "));
  }
}
