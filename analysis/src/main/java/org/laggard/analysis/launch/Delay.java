package org.laggard.analysis.launch;

/**
 * Time that a launch lost at one host.
 *
 * @param seconds how long the step took, or has taken so far
 * @param usualSeconds what it took elsewhere; NaN if nowhere
 * @param over when the step was done; NaN while it is not
 */
record Delay(Cause cause, Host host, double seconds, double usualSeconds, double over) {
  enum Cause {
    /** The remote shell to the host was slow. */
    HOP,
    /** The remote shell to the host ended before it got there. */
    FAILED_HOP,
    /** The host was slow to pass the launch on to its children. */
    PARENT,
    /** The launcher's daemon on the host was slow to start its ranks. */
    DAEMON,
    /** Slurm was slow to start the host's tasks. */
    SLURM
  }

  boolean isPending() {
    return Double.isNaN(over);
  }

  double lostSeconds() {
    return Math.max(0, seconds - Seconds.either(usualSeconds, 0));
  }
}
