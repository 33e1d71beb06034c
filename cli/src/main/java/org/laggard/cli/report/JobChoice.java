package org.laggard.cli.report;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.laggard.report.api.Job;
import org.laggard.report.api.Parameters;
import org.laggard.report.api.Queries;

/** The run that a command is about, as it is whenever the server is asked. */
record JobChoice(Supplier<Optional<Job>> finder) {
  /** A launch that has just ended may be unknown yet, and an earlier one be taken for it. */
  private static final int PAUSE_SECONDS = 2;

  /** A batch script holds its nodes meanwhile, so a monitor that is down must not keep it long. */
  private static final int PATIENCE_SECONDS = 30;

  /** Most jobs that are unknown for so long ran no MPI. */
  private static final int KNOWN_WITHIN_SECONDS = 12;

  /** The user's latest, among those that go by a name or id if one is given. */
  static JobChoice latestOf(Queries queries, @Nullable String name, String user, int firstRank) {
    var filter = new HashMap<>(Map.of("user", user, "order", "newest", "limit", "1"));
    if (name != null) {
      filter.put("job", name);
    }
    return new JobChoice(
        () ->
            queries.jobs(Parameters.jobFilter(filter)).stream()
                .findFirst()
                .flatMap(run -> queries.job(run.runId(), firstRank)));
  }

  /** Waits for as long as there is news of it, and then gives what there is. */
  Optional<Job> awaitLastRecord() {
    Optional<Job> job = Optional.empty();
    double wallSeconds = -1;
    for (int quietSeconds = 0;
        quietSeconds < (job.isEmpty() ? KNOWN_WITHIN_SECONDS : PATIENCE_SECONDS);
        quietSeconds += PAUSE_SECONDS) {
      LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(PAUSE_SECONDS));
      job = finder.get();
      if (job.isPresent() && job.get().report().getComplete()) {
        break;
      } else if (job.isPresent() && job.get().report().getWallSeconds() != wallSeconds) {
        wallSeconds = job.get().report().getWallSeconds();
        quietSeconds = 0;
      }
    }
    return job;
  }
}
