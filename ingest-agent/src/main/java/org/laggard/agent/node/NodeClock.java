package org.laggard.agent.node;

import java.nio.file.Path;

/** The node's clocks. */
public interface NodeClock {
  /** CLOCK_MONOTONIC, which the probe reads too. */
  long monotonicNanos();

  long wallMillis();

  /** Monotonic instants compare only within one boot. */
  String bootId();

  static NodeClock system() {
    String bootId = new KernelFiles(Path.of("/")).bootId();
    return new NodeClock() {
      @Override
      public long monotonicNanos() {
        return System.nanoTime();
      }

      @Override
      public long wallMillis() {
        return System.currentTimeMillis();
      }

      @Override
      public String bootId() {
        return bootId;
      }
    };
  }
}
