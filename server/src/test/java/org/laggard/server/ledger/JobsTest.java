package org.laggard.server.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.schemas.FindingKind.STALL;
import static org.laggard.schemas.FindingKind.STRAGGLER;
import static org.laggard.schemas.Severity.CRITICAL;
import static org.laggard.schemas.Severity.WARNING;
import static org.laggard.server.fixtures.Results.NOON;
import static org.laggard.server.fixtures.Results.finding;
import static org.laggard.server.fixtures.Results.finished;
import static org.laggard.server.fixtures.Results.hours;
import static org.laggard.server.fixtures.Results.resolved;
import static org.laggard.server.fixtures.Results.running;
import static org.laggard.server.fixtures.Results.snapshot;
import static org.laggard.server.fixtures.Results.with;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.laggard.report.api.Job;
import org.laggard.report.api.JobSummary;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RunState;
import org.laggard.server.fixtures.WithLedger;

class JobsTest extends WithLedger {
  @Test
  void anOlderSnapshotChangesNothingButMayStillNameHosts() {
    add(snapshot(2, finished("a")), snapshot(1, running("a"), "n1", "n2"));

    Job job = queries.job("a", 0).orElseThrow();
    assertThat(job.report().getState()).isEqualTo(RunState.FINISHED);
    assertThat(job.hosts()).containsExactly("n1", "n2");
  }

  @Test
  void aNameUsedTwiceMeansTheRunThatStartedLastWhicheverArrivedLast() {
    add(snapshot(1, named("new", "wrf-1", 20)), snapshot(1, named("old", "wrf-1", 10)));

    assertThat(covered("wrf-1")).containsExactly("new", "old");
    assertThat(covered("old")).containsExactly("old", "new");
  }

  @Test
  void aJobIdCoversItsStepsTasksAndRequeues() {
    JobReport requeued = step("requeued", "812", "0", 3);
    requeued.getIdentity().setRestartCount(1);
    JobReport task = step("task", "903", "0", 4);
    task.getIdentity().setArrayJobId("900");
    task.getIdentity().setArrayTaskId("3");
    JobReport lastTask = step("last-task", "900", "0", 5);
    lastTask.getIdentity().setArrayJobId("900");
    lastTask.getIdentity().setArrayTaskId("4");
    Stream.of(step("first", "812", "0", 1), step("second", "812", "1", 2), requeued, task, lastTask)
        .forEach(report -> add(snapshot(1, report)));

    assertThat(covered("812")).containsExactly("requeued", "second", "first");
    assertThat(covered("812.0")).containsExactly("requeued", "first");
    assertThat(covered("900")).containsExactly("last-task", "task");
    assertThat(covered("900_3")).containsExactly("task");
    assertThat(covered("900_3.0")).containsExactly("task");
    assertThat(covered("903")).containsExactly("task");
    assertThat(runIds(Map.of("job", "812"))).hasSize(3);
    assertThat(queries.job("81", 0)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"60, 60100, 4", "60, 59900, 4", "60, 50000, 8", "1, 100, 8"})
  void onlyStepsThatRunSideBySideAddUpTheirCores(int seconds, int secondStartMillis, int cores) {
    JobReport first = step("first", "812", "0", 0);
    JobReport second = step("second", "812", "1", 0);
    second.setStartedAt(first.getStartedAt().plusMillis(secondStartMillis));
    for (JobReport report : List.of(first, second)) {
      report.setWallSeconds(seconds);
      add(snapshot(1, report));
    }

    assertThat(queries.job("812", 0).orElseThrow().batch())
        .isEqualTo(new Job.BatchJob("812", 2, cores));
  }

  @Test
  void aRunThatLearnsItsNameLateLosesTheEarlierOne() {
    add(snapshot(1, named("a", "mpirun", 0)), snapshot(2, named("a", "lmp", 0)));

    assertThat(covered("lmp")).containsExactly("a");
    assertThat(queries.job("mpirun", 0)).isEmpty();
  }

  @Test
  void theStartOfARunIdServesIfItIsLongAndUnique() {
    add(snapshot(1, running("abcdef11")), snapshot(1, running("abcdef22")));

    assertThat(covered("abcdef1")).containsExactly("abcdef11");
    assertThat(queries.job("abcdef", 0)).isEmpty();
  }

  @Test
  void listsWorstFirstAcrossRunningAndEndedRunsAndPages() {
    JobReport costly = finished("costly");
    costly.setCoreHours(hours(1, 500, 0));
    add(
        snapshot(1, finished("cheap")),
        snapshot(1, costly),
        snapshot(1, running("healthy")),
        snapshot(1, with(finished("was-slow"), resolved(finding(STRAGGLER, WARNING)))),
        snapshot(1, with(running("slow"), finding(STRAGGLER, WARNING))),
        snapshot(1, with(running("stuck"), finding(STALL, CRITICAL))));

    assertThat(runIds(Map.of()))
        .containsExactly("stuck", "slow", "was-slow", "healthy", "costly", "cheap");
    assertThat(runIds(Map.of("offset", "2", "limit", "3")))
        .containsExactly("was-slow", "healthy", "costly");
    assertThat(runIds(Map.of("running", "true"))).containsExactly("stuck", "slow", "healthy");
    assertThat(runIds(Map.of("finding", "straggler"))).containsExactly("slow", "was-slow");
  }

  @Test
  void filtersByEachFieldAloneAndTogether() {
    JobReport other = finished("other");
    other.getIdentity().setUser("bo");
    other.getIdentity().setAccount("fusion");
    other.getIdentity().setPartition("gpu");
    other.setApplication("gene");
    other.setStartedAt(NOON.minusSeconds(90_000));
    other.setUpdatedAt(NOON.minusSeconds(86_400));
    add(snapshot(1, other, "n2"), snapshot(1, finished("usual"), "n1"));

    Map<String, String> all =
        Map.of(
            "user", "bo",
            "account", "fusion",
            "partition", "gpu",
            "application", "gene",
            "host", "n2",
            "until", "2026-03-10");
    all.forEach((name, value) -> assertThat(runIds(Map.of(name, value))).containsExactly("other"));
    assertThat(runIds(all)).containsExactly("other");
    assertThat(runIds(Map.of("since", "2026-03-10T00:00:00Z"))).containsExactly("usual");
    assertThat(runIds(Map.of("user", "bo", "account", "climate"))).isEmpty();
    assertThat(runIds(Map.of("user", "' OR 1=1 --"))).isEmpty();
    assertThat(runIds(Map.of("order", "newest"))).containsExactly("usual", "other");
  }

  @Test
  void theComparableRunIsTheUsersLatestFinishedOneOfThatSize() {
    JobReport larger = named("larger", "x", 3);
    larger.setRanks(8);
    JobReport failed = named("failed", "x", 4);
    failed.setState(RunState.FAILED);
    JobReport foreign = named("foreign", "x", 5);
    foreign.getIdentity().setUser("bo");
    Stream.of(named("oldest", "x", 1), named("best", "x", 2), larger, failed, foreign)
        .forEach(report -> add(snapshot(1, report)));
    add(snapshot(1, named("this", "x", 6)), snapshot(1, named("later", "x", 7)));

    assertThat(queries.lastComparable("this").orElseThrow().runId()).isEqualTo("best");
    assertThat(queries.lastComparable("oldest")).isEmpty();
  }

  private List<String> covered(String reference) {
    Job job = queries.job(reference, 0).orElseThrow();
    return Stream.concat(
            Stream.of(job.report().getRunId()), job.otherRuns().stream().map(JobSummary::runId))
        .toList();
  }

  private static JobReport named(String runId, String name, int startMinute) {
    JobReport report = finished(runId);
    report.setJob(name);
    report.setStartedAt(report.getStartedAt().plusSeconds(60L * startMinute));
    return report;
  }

  private static JobReport step(String runId, String jobId, String stepId, int startMinute) {
    JobReport report = named(runId, "batch-script", startMinute);
    report.getIdentity().setSchedulerJobId(jobId);
    report.getIdentity().setSchedulerStepId(stepId);
    return report;
  }
}
