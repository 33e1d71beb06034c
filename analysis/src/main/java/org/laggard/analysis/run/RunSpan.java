package org.laggard.analysis.run;

import org.laggard.analysis.launch.LaunchReducer;
import org.laggard.schemas.LaunchPart;
import org.laggard.schemas.LauncherProcess;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.Sample;
import org.laggard.schemas.TaskStart;

/** From a run's first sign on one node to its last, by that node's monotonic clock. */
record RunSpan(long startedNanos, long endedNanos) {
  double seconds() {
    return Math.max(0, endedNanos - startedNanos) / 1e9;
  }

  static RunSpan of(Sample sample, RunSample run) {
    long nowNanos = LaunchReducer.lastSignNanos(sample, run);
    long firstNanos = nowNanos;
    long lastNanos = Long.MIN_VALUE;
    for (RankSample rank : run.getRanks()) {
      firstNanos = Math.min(firstNanos, rank.getStartedNanos());
      Long leftNanos = rank.getInitLeftNanos();
      lastNanos =
          Math.max(lastNanos, leftNanos == null ? nowNanos : leftNanos + rank.getElapsedNanos());
    }
    LaunchPart launch = run.getLaunch();
    if (launch != null) {
      for (TaskStart task : launch.getTasks()) {
        firstNanos = Math.min(firstNanos, task.getStartedNanos());
        lastNanos = Math.max(lastNanos, task.getStartedNanos());
      }
      if (launch.getUnseenStartedNanos() != null && run.getRanks().isEmpty()) {
        firstNanos = Math.min(firstNanos, launch.getUnseenStartedNanos());
        lastNanos = nowNanos;
      }
      LauncherProcess launcher = launch.getLauncher();
      if (launcher != null) {
        firstNanos = Math.min(firstNanos, launcher.getStartedNanos());
        // A launcher that was killed left no time of death; the agent saw it within an interval.
        Long endedNanos = launcher.getEndedNanos();
        lastNanos = Math.max(lastNanos, endedNanos == null ? nowNanos : endedNanos);
      }
    }
    return new RunSpan(firstNanos, run.getLast() ? Math.max(firstNanos, lastNanos) : nowNanos);
  }
}
