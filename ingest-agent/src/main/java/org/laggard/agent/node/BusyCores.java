package org.laggard.agent.node;

import java.util.HashMap;
import java.util.Map;

/** Sums the time in which cores were at work, so that two busy threads of one core count once. */
final class BusyCores {
  /** One CPU's counters since the boot. */
  record Times(long busyNanos, long allNanos) {}

  private Map<Integer, Times> earlier = Map.of();
  private long busyNanos;

  long add(Map<Integer, Times> timesByCpu, Topology topology) {
    var busyByCore = new HashMap<Integer, Long>();
    timesByCpu.forEach(
        (cpu, now) -> {
          Times before = earlier.getOrDefault(cpu, earlier.isEmpty() ? new Times(0, 0) : now);
          long passed = now.allNanos() - before.allNanos();
          busyByCore.merge(
              topology.coreOf(cpu),
              Math.max(0, now.busyNanos() - before.busyNanos()),
              // Of the time before the first reading, only what is certain is counted.
              (one, other) ->
                  earlier.isEmpty() ? Math.max(one, other) : Math.min(passed, one + other));
        });
    earlier = timesByCpu;
    busyByCore.values().forEach(nanos -> busyNanos += nanos);
    return busyNanos;
  }
}
