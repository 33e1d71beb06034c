package org.laggard.agent.node;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.files.ProbeDirectory;
import org.laggard.schemas.ProcessState;

/** Reads what the kernel knows about a rank's process. */
public final class ProcessReader {
  private static final int MAX_THREADS_READ = 256;
  private static final int MAX_LOCKS_READ = 200_000;
  private static final double BUSY_SHARE = 0.2;
  private static final double IDLE_HELPERS_SHARE = 0.01;

  /** In a younger process, a helper thread's start-up would pass for work. */
  private static final long SETTLED_NANOS = Duration.ofSeconds(1).toNanos();

  private static final String AFFINITY = "\nCpus_allowed_list:\t";
  private static final Pattern WRITE_LOCK =
      Pattern.compile("\\d+: POSIX +ADVISORY +WRITE +(\\d{1,9}) \\w+:\\w+:(\\d{1,18}) ");

  private final KernelFiles kernel;

  public ProcessReader(KernelFiles kernel) {
    this.kernel = kernel;
  }

  /**
   * The processes that hold write locks, by the locked file's inode. The pid inside a file is only
   * its owner's word, and in a container it is another number than here.
   */
  public Map<Long, Integer> lockHolders() {
    var holders = new HashMap<Long, Integer>();
    try (Stream<String> lines = Files.lines(kernel.path("/proc/locks"))) {
      lines
          .limit(MAX_LOCKS_READ)
          .map(WRITE_LOCK::matcher)
          .filter(Matcher::lookingAt)
          .forEach(
              lock -> holders.put(Long.valueOf(lock.group(2)), Integer.valueOf(lock.group(1))));
    } catch (IOException e) {
      return Map.of();
    }
    return holders;
  }

  public boolean belongsTo(int pid, long uid) {
    try {
      return pid > 0 && ProbeDirectory.ownerOf(kernel.path("/proc/" + pid)) == uid;
    } catch (IOException e) {
      return false;
    }
  }

  /** {@code knownCpus} spares reading the affinity, which is the dearest fact. */
  public ProcessFacts read(int pid, long lifetimeNanos, @Nullable String knownCpus) {
    String process = "/proc/" + pid;
    String line = kernel.text(process + "/stat");
    // The command's name may hold anything; counting from the state, which is the third field.
    String stat = line.substring(line.lastIndexOf(')') + 1).strip();
    Long userTicks = KernelFiles.word(stat, 11);
    Long systemTicks = KernelFiles.word(stat, 12);
    Long threads = KernelFiles.word(stat, 17);
    if (userTicks == null || systemTicks == null || threads == null) {
      return ProcessFacts.UNKNOWN;
    }
    long cpuNanos = (userTicks + systemTicks) * NodeReader.NANOS_PER_TICK;
    Long longestWait = null;
    int busyThreads = 0;
    for (String times : threadTimes(pid, cpuNanos, lifetimeNanos)) {
      Long ran = KernelFiles.word(times, 0);
      Long waited = KernelFiles.word(times, 1);
      if (ran != null && waited != null) {
        longestWait = longestWait == null ? waited : Math.max(longestWait, waited);
        busyThreads += ran + waited > BUSY_SHARE * Math.max(lifetimeNanos, SETTLED_NANOS) ? 1 : 0;
      }
    }
    return new ProcessFacts(
        state(stat.charAt(0)),
        cpuNanos,
        longestWait,
        KernelFiles.labelled(kernel.text(process + "/io"), "wchar:"),
        threads.intValue(),
        Math.max(1, busyThreads),
        knownCpus != null ? knownCpus : allowedCpus(kernel.text(process + "/status")));
  }

  /** The schedstat of each thread, or of the first alone if the others have hardly run. */
  private List<String> threadTimes(int pid, long cpuNanos, long lifetimeNanos) {
    String tasks = "/proc/" + pid + "/task/";
    String first = kernel.text(tasks + pid + "/schedstat");
    Long ran = KernelFiles.word(first, 0);
    if (ran != null && cpuNanos - ran < IDLE_HELPERS_SHARE * lifetimeNanos) {
      return List.of(first);
    }
    return kernel.list(tasks).stream()
        .limit(MAX_THREADS_READ)
        .map(task -> kernel.text(tasks + task + "/schedstat"))
        .toList();
  }

  /** The most that a CPU quota has held back the process's control group or one above it. */
  public @Nullable Long quotaThrottledNanos(int pid) {
    for (String line : kernel.text("/proc/" + pid + "/cgroup").lines().toList()) {
      String[] fields = line.split(":", 3);
      Long nanos = null;
      if (fields.length == 3 && fields[1].isEmpty()) {
        nanos = mostThrottled("/sys/fs/cgroup", fields[2], "\nthrottled_usec", 1000);
      } else if (fields.length == 3 && List.of(fields[1].split(",", -1)).contains("cpu")) {
        nanos = mostThrottled("/sys/fs/cgroup/cpu", fields[2], "\nthrottled_time", 1);
      }
      if (nanos != null) {
        return nanos;
      }
    }
    return null;
  }

  private @Nullable Long mostThrottled(String mount, String group, String label, int unitNanos) {
    Long most = null;
    // A group outside the agent's cgroup namespace is spelled with "..", and is not in this mount.
    for (String at = group.contains("/..") ? "" : group;
        at.startsWith("/");
        at = at.substring(0, at.lastIndexOf('/'))) {
      Long time = KernelFiles.labelled(kernel.text(mount + at + "/cpu.stat"), label);
      if (time != null && (most == null || time * unitNanos > most)) {
        most = time * unitNanos;
      }
    }
    return most;
  }

  private static @Nullable String allowedCpus(String status) {
    int start = status.lastIndexOf(AFFINITY);
    int end = status.indexOf('\n', start + 1);
    return start < 0 || end < 0 ? null : status.substring(start + AFFINITY.length(), end);
  }

  private static ProcessState state(char letter) {
    return switch (letter) {
      case 'R' -> ProcessState.RUNNING;
      case 'S', 'I' -> ProcessState.SLEEPING;
      case 'D' -> ProcessState.DISK_WAIT;
      case 'T', 't' -> ProcessState.STOPPED;
      default -> ProcessState.UNKNOWN;
    };
  }
}
