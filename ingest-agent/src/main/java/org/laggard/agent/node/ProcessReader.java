package org.laggard.agent.node;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.files.ProbeDirectory;
import org.laggard.schemas.CpuList;
import org.laggard.schemas.ProcessState;

/** Reads what the kernel knows about a rank's process. */
public record ProcessReader(KernelFiles kernel) {
  private static final int MAX_THREADS_READ = 256;
  private static final double BUSY_SHARE = 0.2;
  private static final double IDLE_HELPERS_SHARE = 0.01;

  /** In a younger process, a helper thread's start-up would pass for work. */
  private static final long SETTLED_NANOS = Duration.ofSeconds(1).toNanos();

  private static final String AFFINITY = "\nCpus_allowed_list:\t";

  private static final long PAGE_BYTES = pageBytes();

  /**
   * A frozen process seems to sleep, or in cgroup v1 to wait for a disk. Memory is 0 if unknown.
   */
  public record Standing(ProcessState state, long residentBytes) {}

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
    String stat = statFromState(pid);
    Long userTicks = KernelFiles.word(stat, 11);
    Long systemTicks = KernelFiles.word(stat, 12);
    Long threads = KernelFiles.word(stat, 17);
    if (userTicks == null || systemTicks == null || threads == null) {
      return ProcessFacts.UNKNOWN;
    }
    long cpuNanos = (userTicks + systemTicks) * NodeReader.NANOS_PER_TICK;
    Long longestWait = null;
    var busyThreads = new ArrayList<String>();
    for (var thread : threadTimes(pid, cpuNanos, lifetimeNanos).entrySet()) {
      String times = thread.getValue();
      Long ran = KernelFiles.word(times, 0);
      Long waited = KernelFiles.word(times, 1);
      if (ran != null && waited != null) {
        longestWait = longestWait == null ? waited : Math.max(longestWait, waited);
        if (ran + waited > BUSY_SHARE * Math.max(lifetimeNanos, SETTLED_NANOS)) {
          busyThreads.add(thread.getKey());
        }
      }
    }
    return new ProcessFacts(
        stateOf(stat.charAt(0)),
        cpuNanos,
        longestWait,
        KernelFiles.labelled(kernel.text(process + "/io"), "wchar:"),
        threads.intValue(),
        Math.max(1, busyThreads.size()),
        knownCpus != null && busyThreads.size() < 2
            ? knownCpus
            : allowedCpus(process, busyThreads));
  }

  /** OpenMP may bind each thread to a place of its own, and the process shows only the first's. */
  private @Nullable String allowedCpus(String process, List<String> busyThreads) {
    String first = affinityIn(kernel.text(process + "/status"));
    if (first == null || busyThreads.size() < 2) {
      return first;
    }
    BitSet cpus = CpuList.parse(first);
    for (String thread : busyThreads) {
      String own = affinityIn(kernel.text(thread + "/status"));
      cpus.or(CpuList.parse(own == null ? "" : own));
    }
    return CpuList.text(cpus);
  }

  /** How long the process's first thread has waited for a core; 0 if that is unknown. */
  public long runQueueNanos(int pid) {
    Long waited = KernelFiles.word(kernel.recurringLine("/proc/" + pid + "/schedstat"), 1);
    return waited == null ? 0 : waited;
  }

  public Standing standing(int pid) {
    String stat = pid > 0 ? statFromState(pid) : "";
    Long pages = KernelFiles.word(stat, 21);
    return new Standing(
        stat.isEmpty() ? ProcessState.UNKNOWN : stateOf(stat.charAt(0)),
        pages == null ? 0 : pages * PAGE_BYTES);
  }

  private static long pageBytes() {
    Long kibibytes =
        KernelFiles.labelled(
            new KernelFiles(Path.of("/")).text("/proc/self/smaps"), "KernelPageSize:");
    return kibibytes == null ? 0 : kibibytes << 10;
  }

  private String statFromState(int pid) {
    return Processes.fromState(kernel.recurringLine("/proc/" + pid + "/stat"));
  }

  /**
   * The schedstat of each thread by its folder, or of the first alone if the others have hardly
   * run.
   */
  private Map<String, String> threadTimes(int pid, long cpuNanos, long lifetimeNanos) {
    String tasks = "/proc/" + pid + "/task/";
    String first = kernel.text(tasks + pid + "/schedstat");
    Long ran = KernelFiles.word(first, 0);
    if (ran != null && cpuNanos - ran < IDLE_HELPERS_SHARE * lifetimeNanos) {
      return Map.of(tasks + pid, first);
    }
    var times = new HashMap<String, String>();
    kernel.list(tasks).stream()
        .limit(MAX_THREADS_READ)
        .forEach(task -> times.put(tasks + task, kernel.text(tasks + task + "/schedstat")));
    return times;
  }

  private static @Nullable String affinityIn(String status) {
    int start = status.lastIndexOf(AFFINITY);
    int end = status.indexOf('\n', start + 1);
    return start < 0 || end < 0 ? null : status.substring(start + AFFINITY.length(), end);
  }

  private static ProcessState stateOf(char letter) {
    return switch (letter) {
      case 'R' -> ProcessState.RUNNING;
      case 'S', 'I' -> ProcessState.SLEEPING;
      case 'D' -> ProcessState.DISK_WAIT;
      case 'T', 't' -> ProcessState.STOPPED;
      default -> ProcessState.UNKNOWN;
    };
  }
}
