package org.laggard.cli.report;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import org.laggard.report.api.Job;
import org.laggard.report.api.JobSummary;
import org.laggard.report.api.Parameters;
import org.laggard.report.api.Queries;
import org.laggard.schemas.UserError;

/** The run that a command is about: the one named, or without a name the user's latest. */
record JobChoice(Queries queries, @Nullable String reference, String user, int firstRank) {
  /** A launch that has just ended may be unknown yet, and an earlier one be taken for it. */
  private static final int PAUSE_SECONDS = 2;

  /** A batch script holds its nodes meanwhile, so a monitor that is down must not keep it long. */
  private static final int PATIENCE_SECONDS = 30;

  Job now() {
    if (reference != null) {
      return ReadingCommand.find(queries, reference, firstRank);
    }
    return find()
        .orElseThrow(
            () ->
                UserError.failed(
                    "No job of " + user + " is known; name one, or see `laggard jobs`."));
  }

  /** Waits for as long as there is news of it, and then gives what there is. */
  Job awaitLastRecord(IntConsumer pause) {
    double wallSeconds = -1;
    for (int quietSeconds = 0; quietSeconds < PATIENCE_SECONDS; quietSeconds += PAUSE_SECONDS) {
      pause.accept(PAUSE_SECONDS);
      Optional<Job> job = find();
      if (job.isPresent() && job.get().report().getComplete()) {
        return job.get();
      } else if (job.isPresent() && job.get().report().getWallSeconds() != wallSeconds) {
        wallSeconds = job.get().report().getWallSeconds();
        quietSeconds = 0;
      }
    }
    return now();
  }

  static void pause(int seconds) {
    LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(seconds));
  }

  private Optional<Job> find() {
    return Optional.ofNullable(reference)
        .or(
            () ->
                queries
                    .jobs(
                        Parameters.jobFilter(Map.of("user", user, "order", "newest", "limit", "1")))
                    .stream()
                    .findFirst()
                    .map(JobSummary::runId))
        .flatMap(name -> queries.job(name, firstRank));
  }
}
