package org.laggard.agent.node;

import java.nio.file.Path;

/** The node's clocks. Tests override them. */
public class NodeClock {
  /** CLOCK_MONOTONIC, which the probe reads too. */
  public long monotonicNanos() {
    return System.nanoTime();
  }

  public long wallMillis() {
    return System.currentTimeMillis();
  }

  /** Differs after each reboot, when the monotonic clock starts anew. */
  public String bootId() {
    return new KernelFiles(Path.of("/")).text("/proc/sys/kernel/random/boot_id").strip();
  }
}
