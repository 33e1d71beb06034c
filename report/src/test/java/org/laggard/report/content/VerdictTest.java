package org.laggard.report.content;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.report.content.ReportedRuns.finding;
import static org.laggard.report.content.ReportedRuns.healthy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.laggard.report.api.JobSummary;
import org.laggard.schemas.CoreHours;
import org.laggard.schemas.Efficiency;
import org.laggard.schemas.Executable;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.GapReason;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.Note;
import org.laggard.schemas.RunState;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Software;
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
    var waiting =
        healthy(4, 60).setCoreHours(new CoreHours(100.0, 40.0, 15.0, 15.0, 15.0, 0.0, 15.0, 0.0));
    var partial = healthy(4, 60).setUnrecorded(List.of(new Note(GapReason.NO_FILE, "No file.")));

    assertThat(sentence(waiting)).startsWith("No fault found").contains("only 40%");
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

  @ParameterizedTest
  @CsvSource({
    "imbalance, 21% of the job's time went to waiting for busier ranks.",
    "communication, 21% of the job's time went to communication (which may be necessary).",
    "startup, 21% of the job's time went to start-up.",
    "io, 21% of the job's time went to I/O.",
    "stall, 21% of the job's time went to stalls.",
    "suspended, suspended for 21 s of its 100 s."
  })
  void whateverTakesOverAFifthIsInTheHeadline(String part, String words) {
    var hours = ReportedRuns.hours(4, 79, 0);
    hours.put(part, 4 * 21 / 3600.0);
    hours.setUsed(4 * 100 / 3600.0);
    var job = healthy(4, 100).setCoreHours(hours);

    assertThat(sentence(job)).startsWith("No fault found: ").endsWith(words);
    assertThat(sentence(job.setFindings(List.of(PAST_STRAGGLER))))
        .startsWith("Held back: Rank 2 was slow. ")
        .endsWith(words);
    assertThat(sentence(job.setState(RunState.FAILED))).startsWith("Failed: ").endsWith(words);
  }

  @Test
  void namesEachLargePartLargestFirstAndNoSmallOne() {
    var hours = new CoreHours(100.0, 26.0, 19.0, 25.0, 0.0, 0.0, 30.0, 0.0);

    assertThat(sentence(healthy(4, 60).setCoreHours(hours)))
        .endsWith(
            "30% of the job's time went to I/O and 25% to communication (which may be necessary).");
    assertThat(sentence(healthy(4, 100).setCoreHours(ReportedRuns.hours(4, 81, 19))))
        .startsWith("Healthy: ")
        .contains("81%");
  }

  @Test
  void aHeavyWriterIsToldHowMuchItWritesAndWhatToTry() {
    var lammps =
        Software.newBuilder().setExecutables(List.of(new Executable("lmp", "/bin/lmp", null)));
    var job = healthy(2, 38).setWrittenBytes(1_300_000_000L);

    assertThat(sentence(job))
        .startsWith("No fault found: ")
        .contains("wrote 1.3 GB (34.2 MB/s)", "as text counts as computing");
    assertThat(Verdict.of(job.build()).advice()).contains("less often", "binary");
    assertThat(Verdict.of(job.setSoftware(lammps.build()).build()).advice()).contains("`.bin`");
    assertThat(sentence(job.setFindings(List.of(PAST_STRAGGLER)))).contains("wrote 1.3 GB");
  }

  @Test
  void outputComesBeforeAFindingThatCostLessUnlessThatStillGoesOn() {
    var job = healthy(2, 3600).setOutputShare(0.6);
    var straggler = Finding.newBuilder(PAST_STRAGGLER);

    job.setFindings(List.of(straggler.setCoreHoursLost(0.1).build()));
    assertThat(sentence(job)).isEqualTo("Held back: Output took 60% of the job's time.");

    job.setFindings(List.of(straggler.setCoreHoursLost(1.5).build()));
    assertThat(sentence(job)).startsWith("Held back: Rank 2 was slow. Output took 60%");

    job.setFindings(List.of(straggler.setCoreHoursLost(0.1).setResolvedAt(null).build()));
    assertThat(sentence(job.setState(RunState.RUNNING)))
        .startsWith("Held back: Rank 2 was slow. Output has taken 60%");
  }

  @Test
  void outputIsHeavyByItsRateAndNotItsSize() {
    var day = healthy(1000, 86_400).setWrittenBytes(50_000_000_000L);

    assertThat(sentence(day)).startsWith("Healthy: ");
    assertThat(Verdict.of(day.build()).advice()).isNull();
    assertThat(sentence(day.setWrittenBytes(20_000_000_000_000L))).contains("wrote 20 TB");
  }

  @Test
  void ranksThatWaitForCoresAreGivenNoEfficiency() {
    var job = healthy(2, 32);
    double rest = TimeSpent.lost(job.getCoreHours());
    var crowded = finding(FindingKind.CPU_CONTENTION, Severity.WARNING, "Ranks wait for a core.");

    job.setFindings(List.of(crowded.setCoreHoursLost(rest).build()));
    assertThat(ReportedRuns.text(EfficiencyText.section(job.build())))
        .contains("computing or waiting for a core")
        .doesNotContain("Computing", "Parallel");

    job.setFindings(List.of(crowded.setCoreHoursLost(rest / 10).build()));
    assertThat(ReportedRuns.text(EfficiencyText.section(job.build()))).contains("Parallel | 90%");
  }

  @Test
  void aRowOfTheJobListSaysWhatTookTheTime() {
    JobReport report = healthy(2, 38).setCoreHours(ReportedRuns.hours(2, 19, 19)).build();
    var row =
        new JobSummary(
            report.getRunId(),
            "melt",
            null,
            0,
            "ann",
            null,
            null,
            "lmp",
            RunState.FINISHED,
            2,
            1,
            ReportedRuns.START,
            ReportedRuns.START,
            38,
            true,
            report.getEfficiency(),
            1,
            0.5,
            report.getCoreHours(),
            1_300_000_000L,
            List.of());

    assertThat(ReportedRuns.text(JobList.table(List.of(row))))
        .endsWith("No finding, but 50% communication (which may be necessary) and 1.3 GB written");
  }

  private static String sentence(JobReport.Builder report) {
    return Verdict.of(report.build()).sentence();
  }
}
