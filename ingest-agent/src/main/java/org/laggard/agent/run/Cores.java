package org.laggard.agent.run;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.node.ProcessFacts;
import org.laggard.schemas.ProcessState;

/**
 * The cores a rank would stand for if it had them to itself: what the scheduler set aside for it,
 * else its OpenMP threads or as many threads as are seen to work. Never more than it is allowed to
 * run on.
 *
 * @param reserved Slurm's CPUs for each task, or 0
 * @param openMpThreads the outermost level of OMP_NUM_THREADS, or 0
 * @param cpusAtInit the affinity as the probe found it, for a rank whose process is never seen
 */
record Cores(int reserved, int openMpThreads, @Nullable String cpusAtInit) {
  static Cores declaredIn(Map<String, String> facts) {
    return new Cores(
        leadingNumber(facts.get("env.SLURM_CPUS_PER_TASK")),
        leadingNumber(facts.get("env.OMP_NUM_THREADS")),
        facts.get("cpus"));
  }

  int of(ProcessFacts process, int allowedCores) {
    // A login script may set OMP_NUM_THREADS for a program that starts no threads.
    boolean started = process.state() == ProcessState.UNKNOWN || process.threads() >= openMpThreads;
    int wanted =
        reserved > 0 ? reserved : Math.max(process.busyThreads(), started ? openMpThreads : 1);
    return Math.max(1, Math.min(wanted, allowedCores));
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
