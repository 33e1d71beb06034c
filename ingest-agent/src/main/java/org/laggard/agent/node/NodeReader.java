package org.laggard.agent.node;

import static org.laggard.agent.node.KernelFiles.sum;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.NodeFacts;

/** Reads what the kernel knows about the node as a whole. */
public final class NodeReader {
  /** USER_HZ is 100 on every architecture that the probe supports. */
  static final long NANOS_PER_TICK = 10_000_000;

  static final String CPUS = "/sys/devices/system/cpu/";
  private static final Pattern BLANKS = Pattern.compile(" +");

  private final KernelFiles kernel;
  private final List<String> throttleCounters;
  private final BusyCores busyCores = new BusyCores();
  private Topology topology;

  public NodeReader(KernelFiles kernel) {
    this.kernel = kernel;
    this.throttleCounters = findThrottleCounters(kernel);
    this.topology = new Topology(kernel, new BitSet());
  }

  /** As of the latest {@link #read}. Sites switch threads on and off between jobs. */
  public Topology topology() {
    return topology;
  }

  public NodeFacts read() {
    List<String> lines =
        kernel.text("/proc/stat").lines().filter(l -> l.startsWith("cpu")).toList();
    String times = lines.isEmpty() ? "" : BLANKS.matcher(lines.get(0)).replaceAll(" ");
    var online = new BitSet();
    lines.stream().skip(1).forEach(line -> online.set(cpuOf(line)));
    if (online.isEmpty()) {
      online.set(0, Runtime.getRuntime().availableProcessors());
    }
    if (!online.equals(topology.cpus())) {
      topology = new Topology(kernel, online);
    }
    var facts = new NodeFacts();
    facts.setCores(topology.coreCount());
    if (topology.coreCount() < online.cardinality() && lines.size() > 1) {
      facts.setBusyCpuNanos(busyCores.add(timesByCpu(lines), topology));
    } else {
      facts.setBusyCpuNanos(busyNanos(times));
    }
    facts.setStolenCpuNanos(cpuNanos(times, 8));
    facts.setThermalThrottles(sum(throttleCounters.stream().map(kernel::number)));
    facts.setIpSentBytes(ipSentBytes());
    facts.setPorts(new FabricPorts(kernel).read());
    return facts;
  }

  private static int cpuOf(String line) {
    return Integer.parseInt(line, "cpu".length(), line.indexOf(' '), 10);
  }

  private static Map<Integer, BusyCores.Times> timesByCpu(List<String> lines) {
    var times = new HashMap<Integer, BusyCores.Times>();
    for (String line : lines.subList(1, lines.size())) {
      long busy = Objects.requireNonNullElse(busyNanos(line), 0L);
      long rest = Objects.requireNonNullElse(cpuNanos(line, 4, 5, 8), 0L);
      times.put(cpuOf(line), new BusyCores.Times(busy, busy + rest));
    }
    return times;
  }

  /** The columns are user, nice, system, idle, iowait, irq, softirq and steal. */
  private static @Nullable Long busyNanos(String times) {
    return cpuNanos(times, 1, 2, 3, 6, 7);
  }

  private static @Nullable Long cpuNanos(String times, Integer... columns) {
    Long ticks = sum(Stream.of(columns).map(column -> KernelFiles.word(times, column)));
    return ticks == null ? null : ticks * NANOS_PER_TICK;
  }

  private @Nullable Long ipSentBytes() {
    return sum(
        kernel
            .text("/proc/net/dev")
            .lines()
            .filter(line -> line.contains(":") && !line.strip().startsWith("lo:"))
            .map(line -> line.substring(line.lastIndexOf(':') + 1).strip())
            .map(counters -> KernelFiles.word(BLANKS.matcher(counters).replaceAll(" "), 8)));
  }

  /** Threads of a core share its counter, and cores their package's, so each is read once. */
  private static List<String> findThrottleCounters(KernelFiles kernel) {
    var counters = new ArrayList<String>();
    for (String cpu : kernel.list(CPUS)) {
      String folder = CPUS + cpu + "/thermal_throttle/";
      if (Files.isDirectory(kernel.path(folder))) {
        if (isFirstOf(kernel, cpu, "thread_siblings_list")) {
          counters.add(folder + "core_throttle_count");
        }
        if (isFirstOf(kernel, cpu, "core_siblings_list")) {
          counters.add(folder + "package_throttle_count");
        }
      }
    }
    return counters;
  }

  private static boolean isFirstOf(KernelFiles kernel, String cpu, String group) {
    Long first = kernel.number(CPUS + cpu + "/topology/" + group);
    return first == null || cpu.equals("cpu" + first);
  }
}
