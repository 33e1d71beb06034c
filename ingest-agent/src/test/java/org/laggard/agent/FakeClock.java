package org.laggard.agent;

import java.time.Duration;
import org.laggard.agent.node.NodeClock;

/** Clocks that a test moves by hand. */
public final class FakeClock extends NodeClock {
  private long monotonicNanos = Duration.ofSeconds(100).toNanos();
  private long wallMillis = 1_800_000_000_000L;
  private int boots;

  public void advance(Duration time) {
    monotonicNanos += time.toNanos();
    wallMillis += time.toMillis();
  }

  public void setWallBack(Duration time) {
    wallMillis -= time.toMillis();
  }

  public void reboot() {
    boots++;
    monotonicNanos = 0;
  }

  @Override
  public long monotonicNanos() {
    return monotonicNanos;
  }

  @Override
  public long wallMillis() {
    return wallMillis;
  }

  @Override
  public String bootId() {
    return "00000000-0000-0000-0000-%012d".formatted(boots);
  }
}
