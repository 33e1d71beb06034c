package org.laggard.server.slurm;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.laggard.schemas.Allocation;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RunStates;
import org.laggard.server.ledger.Batch;
import org.laggard.server.ledger.Ledger;
import org.laggard.server.ledger.SlurmQuestion;

/**
 * Asks sacct about runs when they start and when they end, many in one call, and puts its word in
 * the place of what their environments said.
 */
public final class Accounting {
  private static final int RUNS_IN_A_CALL = 1000;

  /** For the clocks of Slurm and Kafka, and for a launcher that outlives its job. */
  private static final Duration SLACK = Duration.ofMinutes(2);

  /** Slurm's controller tells its database within seconds, unless that is down. */
  private static final Duration KNOWN_WITHIN = Duration.ofSeconds(20);

  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(30);
  private static final Duration GIVE_UP_AFTER = Duration.ofDays(1);

  private final Ledger ledger;
  private final SlurmTools tools;
  private final Clock clock;
  private final long ownUid;
  private final CpusPerCore cpusPerCore;

  /** Until then, sacct may be hiding other users' jobs from this one, or be another cluster's. */
  private boolean knowsOthersJobs;

  public Accounting(Ledger ledger, SlurmTools tools, Clock clock, long ownUid) {
    this.ledger = ledger;
    this.tools = tools;
    this.clock = clock;
    this.ownUid = ownUid;
    cpusPerCore = new CpusPerCore(tools, clock);
  }

  public void step() throws IOException {
    List<SlurmQuestion> due = SlurmQuestion.due(ledger, RUNS_IN_A_CALL);
    if (due.isEmpty()) {
      return;
    }
    Set<String> ids =
        due.stream()
            .map(Accounting::jobId)
            .filter(id -> id.matches("[1-9]\\d{0,8}"))
            .collect(Collectors.toSet());
    Map<String, List<Sacct.Attempt>> jobs = ids.isEmpty() ? Map.of() : new Sacct(tools).read(ids);
    if (!jobs.isEmpty()) {
      cpusPerCore.refresh();
    }
    ledger.write(
        batch -> {
          for (SlurmQuestion question : due) {
            jobs.getOrDefault(jobId(question), List.of()).stream()
                .filter(attempt -> holds(attempt, question.report()))
                .min(
                    Comparator.comparingLong(
                        attempt ->
                            secondsOutside(attempt.whole(), question.report().getStartedAt())))
                .ifPresentOrElse(
                    attempt -> confirm(batch, question, attempt), () -> doubt(batch, question));
          }
        });
  }

  private static String jobId(SlurmQuestion question) {
    return String.valueOf(question.report().getIdentity().getSchedulerJobId());
  }

  private static boolean holds(Sacct.Attempt attempt, JobReport run) {
    return attempt.uid() == run.getIdentity().getUid()
        && secondsOutside(attempt.whole(), run.getStartedAt()) <= SLACK.toSeconds();
  }

  private static long secondsOutside(Sacct.Step step, Instant time) {
    if (step.start() == null) {
      return Long.MAX_VALUE;
    }
    long after = step.end() == null ? 0 : time.getEpochSecond() - step.end().getEpochSecond();
    return Math.max(Math.max(0, after), step.start().getEpochSecond() - time.getEpochSecond());
  }

  private void confirm(Batch batch, SlurmQuestion question, Sacct.Attempt attempt) {
    JobReport run = question.report();
    knowsOthersJobs |= attempt.uid() != ownUid || ownUid == 0;
    Allocation allocation = allocation(attempt, question);
    if (!Objects.equals(allocation, run.getAllocation())) {
      batch.correct(run.getRunId(), attempt.account(), attempt.partition(), allocation);
    }
    boolean settled = RunStates.isLive(run.getState()) || attempt.whole().end() != null;
    batch.answer(question, settled ? null : later(run.getUpdatedAt()));
  }

  /** One that was confirmed before stays so: Slurm may have purged its job. */
  private void doubt(Batch batch, SlurmQuestion question) {
    JobReport run = question.report();
    Duration age = Duration.between(run.getStartedAt(), clock.instant());
    if (knowsOthersJobs && !run.getAccountChecked() && age.compareTo(KNOWN_WITHIN) > 0) {
      batch.correct(run.getRunId(), null, null, null);
    }
    batch.answer(question, age.compareTo(GIVE_UP_AFTER) > 0 ? null : later(run.getStartedAt()));
  }

  /** The longer nothing has happened, the less often it is asked. */
  private Instant later(Instant since) {
    long pauseMillis = Duration.between(since, clock.instant()).toMillis() / 4;
    return clock.instant().plusMillis(Math.max(1, Math.min(LONGEST_PAUSE.toMillis(), pauseMillis)));
  }

  private Allocation allocation(Sacct.Attempt attempt, SlurmQuestion question) {
    JobReport run = question.report();
    String ownStep = run.getIdentity().getSchedulerStepId();
    Instant ended = run.getStartedAt().plusMillis(Math.round(1000 * run.getWallSeconds()));
    // mpirun's ranks are in the batch step, and in one for its daemons.
    Optional<Sacct.Step> starved =
        attempt.steps().stream()
            .filter(step -> step.state().equals("OUT_OF_MEMORY"))
            .filter(
                step ->
                    ownStep != null
                        ? step.id().equals(ownStep)
                        : secondsOutside(step, ended) <= SLACK.toSeconds())
            .findFirst();
    Integer threads = cpusPerCore.on(question.host());
    return new Allocation(
        attempt.whole().state(),
        attempt.nodes(),
        threads == null || attempt.cpus() == 0 ? null : Math.max(1, attempt.cpus() / threads),
        attempt.limitMinutes() == null ? null : 60 * attempt.limitMinutes(),
        attempt.whole().end(),
        starved.isPresent(),
        starved.map(Sacct.Step::fullestNode).orElse(null));
  }
}
