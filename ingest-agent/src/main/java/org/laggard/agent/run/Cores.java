package org.laggard.agent.run;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.node.ProcessFacts;
import org.laggard.schemas.ProcessState;

/**
 * The cores a rank stands for: what the scheduler set aside for it, else its OpenMP threads or as
 * many threads as are seen to work. Never more than it is allowed to run on.
 *
 * @param reserved Slurm's CPUs for each task, or 0
 * @param openMpThreads the outermost level of OMP_NUM_THREADS, or 0
 */
record Cores(int reserved, int openMpThreads) {
  static Cores declaredIn(Map<String, String> facts) {
    return new Cores(
        leadingNumber(facts.get("env.SLURM_CPUS_PER_TASK")),
        leadingNumber(facts.get("env.OMP_NUM_THREADS")));
  }

  int of(ProcessFacts process, int nodeCores) {
    // A login script may set OMP_NUM_THREADS for a program that starts no threads.
    boolean started = process.state() == ProcessState.UNKNOWN || process.threads() >= openMpThreads;
    int wanted =
        reserved > 0 ? reserved : Math.max(process.busyThreads(), started ? openMpThreads : 1);
    String allowed = process.allowedCpus();
    return Math.max(1, Math.min(wanted, allowed == null ? nodeCores : count(allowed)));
  }

  /** Counts a list such as {@code 0-3,8}. */
  static int count(String cpuList) {
    int count = 0;
    for (String range : cpuList.split(",", -1)) {
      count += leadingNumber(range.substring(range.indexOf('-') + 1)) - leadingNumber(range) + 1;
    }
    return count;
  }

  /** 0 when there is none. */
  static int leadingNumber(@Nullable String text) {
    int number = 0;
    for (int i = 0; text != null && i < Math.min(text.length(), 9); i++) {
      int digit = Character.digit(text.charAt(i), 10);
      if (digit < 0) {
        break;
      }
      number = number * 10 + digit;
    }
    return number;
  }
}
