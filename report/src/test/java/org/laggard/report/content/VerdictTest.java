package org.laggard.report.content;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.report.content.ReportedRuns.finding;
import static org.laggard.report.content.ReportedRuns.healthy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.laggard.schemas.CoreHours;
import org.laggard.schemas.Efficiency;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.GapReason;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.Note;
import org.laggard.schemas.RunState;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Startup;

class VerdictTest {
  private static final Finding PAST_STRAGGLER =
      finding(FindingKind.STRAGGLER, Severity.WARNING, "Rank 2 was slow.")
          .setResolvedAt(ReportedRuns.START.plusSeconds(20))
          .build();

  @Test
  void aJobSeenInFullWithNoFindingIsHealthy() {
    assertThat(sentence(healthy(4, 60)))
        .isEqualTo(
            "Healthy: Nothing held this job back, and its ranks spent 90% of their time computing.");
  }

  @Test
  void aFailureComesBeforeItsFindings() {
    var failed = healthy(4, 60).setState(RunState.FAILED).setExitStatus(3);

    assertThat(sentence(failed.setFindings(List.of(PAST_STRAGGLER))))
        .isEqualTo("Failed: The job ended after 60 s with exit status 3.");
  }

  @Test
  void aSuspensionIsSaidWhileItLastsAndAfterwards() {
    var hours = ReportedRuns.hours(4, 42, 0);
    hours.setSuspended(4 * 60 / 3600.0);
    hours.setUsed(hours.getUsed() + hours.getSuspended());
    var job = healthy(4, 102).setCoreHours(hours);

    assertThat(sentence(job)).endsWith("the job was suspended for 60 s of its 102 s.");
    assertThat(sentence(job.setState(RunState.RUNNING).setSuspended(true)))
        .startsWith("Suspended: ");
  }

  @Test
  void aShareOfOneCoreDoesNotShortenTheSuspension() {
    var hours =
        CoreHours.newBuilder().setUsed(0.4 * 102 / 3600).setSuspended(0.4 * 60 / 3600).build();

    assertThat(sentence(healthy(2, 102).setCores(1).setCoreShare(0.4).setCoreHours(hours)))
        .endsWith("suspended for 60 s of its 102 s.");
  }

  @Test
  void silenceIsNeverHealth() {
    var unrecorded = healthy(4, 60).setEfficiency(Efficiency.newBuilder().build());

    assertThat(
            List.of(
                healthy(4, 0.7),
                healthy(4, 60).setStartup(Startup.newBuilder().setLaunchSeconds(58.0).build()),
                healthy(4, 60).setState(RunState.LAUNCHING),
                healthy(4, 60).setState(RunState.LOST),
                healthy(4, 60).setState(RunState.RUNNING).setSilentHosts(List.of("n2")),
                unrecorded))
        .allSatisfy(report -> assertThat(sentence(report)).startsWith("Too little data: "));
  }

  @Test
  void saysWhyNothingWasRecorded() {
    var report =
        healthy(4, 60)
            .setEfficiency(Efficiency.newBuilder().build())
            .setUnrecorded(List.of(new Note(GapReason.UNKNOWN_MPI, "The library is unknown.")));

    assertThat(sentence(report)).isEqualTo("Too little data: The library is unknown.");
  }

  @Test
  void aJobThatMostlyWaitsOrWasPartlyRecordedIsNotCalledHealthy() {
    var waiting = healthy(4, 60).setEfficiency(Efficiency.newBuilder().setParallel(0.2).build());
    var partial = healthy(4, 60).setUnrecorded(List.of(new Note(GapReason.NO_FILE, "No file.")));

    assertThat(sentence(waiting)).startsWith("No fault found").contains("only 20%");
    assertThat(sentence(partial)).startsWith("No fault found").contains("part of this job was not");
  }

  @Test
  void theWorstOpenFindingSpeaksForARunningJob() {
    List<Finding> findings =
        List.of(
            PAST_STRAGGLER,
            finding(FindingKind.IMBALANCE, Severity.INFO, "Work is uneven.").build(),
            finding(FindingKind.STALL, Severity.CRITICAL, "Rank 1 is stopped.").build());

    assertThat(sentence(healthy(4, 60).setState(RunState.RUNNING).setFindings(findings)))
        .isEqualTo("Stuck: Rank 1 is stopped.");
  }

  @Test
  void aResolvedFindingCountsForAFinishedJobButNotForOneThatRunsOn() {
    var report = healthy(4, 60).setFindings(List.of(PAST_STRAGGLER));

    assertThat(sentence(report)).isEqualTo("Held back: Rank 2 was slow.");
    assertThat(sentence(report.setState(RunState.RUNNING)))
        .startsWith("Healthy: Nothing is holding this job back any more");
  }

  private static String sentence(JobReport.Builder report) {
    return Verdict.of(report.build()).sentence();
  }
}
