package org.laggard.agent.node;

import java.io.IOException;
import java.time.Duration;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.files.ProbeDirectory;
import org.laggard.agent.log.PlainText;

/**
 * Finds the processes that use certain cores. It reads every process, so it is for when ranks wait
 * for those.
 */
public final class Processes {
  private static final int MOST_READ = 20_000;
  private static final int MOST_THREADS_READ = 256;
  private static final int MOST_EXAMINED = 256;

  /** Of a core. Below this a process is in nobody's way. */
  private static final double NOTABLE = 0.08;

  private static final long SHORTEST_NANOS = Duration.ofMillis(1500).toNanos();
  private static final long LONGEST_NANOS = Duration.ofSeconds(30).toNanos();
  private static final Pattern SLURM_JOB = Pattern.compile("/job_(\\d+)");

  // Fields of proc_pid_stat(5), counted from the one after the command.
  private static final int USER_TICKS = 11;
  private static final int SYSTEM_TICKS = 12;
  private static final int LAST_CPU = 36;

  public record Busy(
      int pid, long uid, String command, double cores, BitSet cpus, @Nullable String slurmJob) {}

  private final KernelFiles kernel;
  private Map<Integer, Long> ticksByPid = Map.of();
  private long readNanos;
  private List<Busy> busy = List.of();

  public Processes(KernelFiles kernel) {
    this.kernel = kernel;
  }

  /** Those that have run since the last call, the greediest first. None if that was long ago. */
  public List<Busy> busy(long nowNanos) {
    long nanos = nowNanos - readNanos;
    if (nanos < SHORTEST_NANOS) {
      return busy;
    }
    Map<Integer, Long> before = nanos <= LONGEST_NANOS ? ticksByPid : Map.of();
    ticksByPid = readTicks();
    readNanos = nowNanos;
    ToDoubleFunction<Integer> cores =
        pid ->
            (double) (ticksByPid.getOrDefault(pid, 0L) - before.getOrDefault(pid, 0L))
                * NodeReader.NANOS_PER_TICK
                / nanos;
    busy =
        ticksByPid.keySet().stream()
            .filter(pid -> !before.isEmpty() && cores.applyAsDouble(pid) >= NOTABLE)
            .sorted(Comparator.comparingDouble(cores).reversed())
            .limit(MOST_EXAMINED)
            .flatMap(pid -> examine(pid, cores.applyAsDouble(pid)).stream())
            .toList();
    return busy;
  }

  /** Where its threads that want a core last ran, or if there is none, its first. */
  public BitSet cpusOf(int pid) {
    var cpus = new BitSet();
    String tasks = "/proc/" + pid + "/task/";
    kernel.list(tasks).stream()
        .limit(MOST_THREADS_READ)
        .map(task -> fromState(kernel.text(tasks + task + "/stat")))
        .filter(stat -> stat.startsWith("R"))
        .forEach(stat -> addLastCpu(cpus, stat));
    if (cpus.isEmpty()) {
      addLastCpu(cpus, fromState(kernel.text("/proc/" + pid + "/stat")));
    }
    return cpus;
  }

  private Map<Integer, Long> readTicks() {
    Map<Integer, Long> ticks = new HashMap<>();
    for (String name : kernel.list("/proc")) {
      if (Character.isDigit(name.charAt(0)) && ticks.size() < MOST_READ) {
        String stat = fromState(kernel.text("/proc/" + name + "/stat"));
        Long user = KernelFiles.word(stat, USER_TICKS);
        Long system = KernelFiles.word(stat, SYSTEM_TICKS);
        if (user != null && system != null) {
          ticks.put(Integer.valueOf(name), user + system);
        }
      }
    }
    return ticks;
  }

  private Optional<Busy> examine(int pid, double cores) {
    String folder = "/proc/" + pid;
    Matcher job = SLURM_JOB.matcher(kernel.text(folder + "/cgroup"));
    try {
      return Optional.of(
          new Busy(
              pid,
              ProbeDirectory.ownerOf(kernel.path(folder)),
              PlainText.of(kernel.text(folder + "/comm").strip()),
              cores,
              cpusOf(pid),
              job.find() ? job.group(1) : null));
    } catch (IOException gone) {
      return Optional.empty();
    }
  }

  private static void addLastCpu(BitSet cpus, String stat) {
    Long cpu = KernelFiles.word(stat, LAST_CPU);
    if (cpu != null) {
      cpus.set(cpu.intValue());
    }
  }

  /** The command's name may hold anything, so fields are counted from the one after it. */
  static String fromState(String stat) {
    return stat.substring(stat.lastIndexOf(')') + 1).strip();
  }
}
