package org.laggard.agent.node;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.CpuList;

/** Which of the node's CPUs are threads of one core. A core goes by the number of its first CPU. */
public final class Topology {
  private final BitSet cpus;
  private final int[] coreByCpu;
  private final BitSet cores = new BitSet();

  Topology(KernelFiles kernel, BitSet onlineCpus) {
    cpus = onlineCpus;
    coreByCpu = new int[cpus.length()];
    for (int cpu : cpus.stream().toArray()) {
      Long first = kernel.number(NodeReader.CPUS + "cpu" + cpu + "/topology/thread_siblings_list");
      coreByCpu[cpu] = first == null ? cpu : first.intValue();
      cores.set(coreByCpu[cpu]);
    }
  }

  /** The cores in an affinity mask. All of the node's if it is unknown, or names none of them. */
  public BitSet coresOf(@Nullable String cpuList) {
    var found = new BitSet();
    if (cpuList != null) {
      BitSet allowed = CpuList.parse(cpuList);
      allowed.and(cpus);
      for (int cpu = allowed.nextSetBit(0); cpu >= 0; cpu = allowed.nextSetBit(cpu + 1)) {
        found.set(coreByCpu[cpu]);
      }
    }
    if (found.isEmpty()) {
      found.or(cores);
    }
    return found;
  }

  public int cpuCount() {
    return cpus.cardinality();
  }

  BitSet cpus() {
    return cpus;
  }

  int coreOf(int cpu) {
    return coreByCpu[cpu];
  }

  int coreCount() {
    return cores.cardinality();
  }
}
