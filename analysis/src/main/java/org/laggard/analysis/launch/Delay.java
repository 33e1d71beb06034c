package org.laggard.analysis.launch;

/**
 * Time that a launch lost at one host.
 *
 * @param seconds how long the step took, or has taken so far
 * @param usualSeconds what it took elsewhere; NaN if nowhere
 * @param over when the step was done; NaN while it is not
 */
public record Delay(Cause cause, Host host, double seconds, double usualSeconds, double over) {
  public enum Cause {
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

  /** Whether the same step went well elsewhere, and nothing of the job's own can have slowed it. */
  public boolean isTheHostsOwn(Launch launch) {
    Host parent = host.parent;
    return switch (cause) {
      case HOP, FAILED_HOP ->
          isPending()
              ? isUnreachableHost(launch)
              // Below a parent with one child, the fault may be at either end.
              : !Double.isNaN(usualSeconds)
                  && parent != null
                  && (parent.parent == null || parent.children.size() > 1);
      case PARENT -> parent != null;
      // A daemon that starts nothing may have been given nothing, and a fuller host takes longer.
      case DAEMON -> !isPending() && isLikeItsPeers(launch);
      case SLURM -> host.isHeard() && !Double.isNaN(usualSeconds) && isLikeItsPeers(launch);
    };
  }

  /** Where most hosts do not answer, the job has chosen a way that the site does not offer. */
  public boolean isUnreachableHost(Launch launch) {
    return host.isUnanswering() && launch.fewAreUnanswering();
  }

  private boolean isLikeItsPeers(Launch launch) {
    return launch.run.software().getExecutables().size() <= 1
        && host.launch.getProcesses() <= launch.usualProcessesPerHost();
  }

  public boolean isPending() {
    return Double.isNaN(over);
  }

  public double lostSeconds() {
    return Math.max(0, seconds - Seconds.either(usualSeconds, 0));
  }
}
