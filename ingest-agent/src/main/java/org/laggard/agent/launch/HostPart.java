package org.laggard.agent.launch;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.launch.LaunchFile.Role;
import org.laggard.schemas.Hop;
import org.laggard.schemas.LaunchPart;
import org.laggard.schemas.LauncherProcess;
import org.laggard.schemas.TaskStart;

/**
 * Puts the marks of one run on this host together. A mark that is not locked has lost its process.
 */
public final class HostPart {
  /** These keep a sample within one Kafka message, whatever a user writes. */
  private static final int MOST_HOPS = 10_240;

  private static final int MOST_TASKS = 4_096;
  private static final int LONGEST_TARGET = 64;

  /** The writer cuts a value at this length, and half a list of hosts would name wrong ones. */
  private static final int CUT_LENGTH = 1023;

  private final List<LaunchFile> files;
  private final long nowNanos;

  public HostPart(List<LaunchFile> files, long nowNanos) {
    this.files = files.stream().sorted(comparingLong(LaunchFile::startedNanos)).toList();
    this.nowNanos = nowNanos;
  }

  public LaunchPart build() {
    LauncherProcess launcher = launcher();
    String schedulerHosts = first("nodes");
    Long expectedTasks = firstNumber(with(Role.TASK), "size");
    return LaunchPart.newBuilder()
        .setLauncher(launcher)
        .setArrivedNanos(arrivedNanos())
        // A hop that comes back to the launch host does not make it a child.
        .setHopId(launcher == null ? firstNumber(with(Role.DAEMON), "hop") : null)
        .setReleasedNanos(releasedNanos())
        .setSchedulerHost(first("node"))
        .setSchedulerHosts(
            schedulerHosts != null && schedulerHosts.length() < CUT_LENGTH ? schedulerHosts : null)
        .setExpectedTasks(expectedTasks == null ? null : expectedTasks.intValue())
        .setExpectsHops(requireNonNullElse(firstNumber(with(Role.DAEMON), "subtree"), 1L) > 1)
        .setUsesScheduler(with(Role.CARRIER).findAny().isPresent())
        .setLauncherReports(files.stream().anyMatch(LaunchFile::launcherReports))
        .setHops(with(Role.HOP).limit(MOST_HOPS).map(HostPart::hop).toList())
        .setTasks(with(Role.TASK).limit(MOST_TASKS).map(HostPart::task).toList())
        .build();
  }

  private @Nullable LauncherProcess launcher() {
    LaunchFile first = with(Role.COMMAND, Role.LAUNCHER).findFirst().orElse(null);
    if (first == null) {
      return null;
    }
    LaunchFile known = with(Role.LAUNCHER).findFirst().orElse(null);
    LaunchFile process = requireNonNullElse(known, first);
    Long endedNanos = process.number("ended");
    Long status = process.number("status");
    if (endedNanos == null && !process.isLocked()) {
      endedNanos = nowNanos;
    }
    return new LauncherProcess(
        first.startedNanos(),
        known == null ? null : known.startedNanos(),
        endedNanos,
        status == null ? null : status.intValue());
  }

  private @Nullable Long arrivedNanos() {
    return Stream.concat(
            files.stream().map(file -> file.number("stepd")).filter(Objects::nonNull),
            with(Role.DAEMON).map(LaunchFile::startedNanos))
        .min(Long::compare)
        .orElse(null);
  }

  private @Nullable Long releasedNanos() {
    if (with(Role.PROLOG).anyMatch(LaunchFile::isLocked)) {
      return null;
    }
    return with(Role.DAEMON, Role.TASK)
        .filter(file -> file.number("stepd") != null)
        .map(LaunchFile::startedNanos)
        .max(Long::compare)
        .orElse(null);
  }

  private static Hop hop(LaunchFile file) {
    String target = file.environment().getOrDefault("target", "");
    String host = target.substring(target.lastIndexOf('@') + 1);
    return new Hop(
        requireNonNullElse(file.number("hop"), 0L),
        host.substring(0, Math.min(host.length(), LONGEST_TARGET)),
        file.startedNanos(),
        file.number("arrived"),
        file.number("ended"),
        file.environment().containsKey("unanswered"));
  }

  private static TaskStart task(LaunchFile file) {
    int rank = requireNonNullElse(file.number("rank"), 0L).intValue();
    return new TaskStart(rank, file.startedNanos(), !file.isLocked());
  }

  private Stream<LaunchFile> with(Role... roles) {
    Set<Role> wanted = Set.of(roles);
    return files.stream().filter(file -> wanted.contains(file.role()));
  }

  private @Nullable String first(String key) {
    return files.stream()
        .map(file -> file.environment().get(key))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  private static @Nullable Long firstNumber(Stream<LaunchFile> marks, String key) {
    return marks.map(file -> file.number(key)).filter(Objects::nonNull).findFirst().orElse(null);
  }
}
