package org.laggard.report.content;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.laggard.report.content.ReportedRuns.healthy;
import static org.laggard.report.content.ReportedRuns.job;
import static org.laggard.report.content.ReportedRuns.rank;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.laggard.report.api.Job;
import org.laggard.schemas.Completion;
import org.laggard.schemas.CoreHours;
import org.laggard.schemas.Efficiency;
import org.laggard.schemas.Executable;
import org.laggard.schemas.FileIo;
import org.laggard.schemas.RunState;
import org.laggard.schemas.Software;
import org.laggard.schemas.Startup;
import org.laggard.schemas.TransferKind;

class ComparisonTest {
  @Test
  void saysWhereTheExtraTimeWentInPartsThatAddUp() {
    Job a = job(healthy(4, 100));
    Job b = job(healthy(4, 150).setCoreHours(ReportedRuns.hours(4, 92, 55)));

    assertThat(new ComparisonText(a, b).headline())
        .isEqualTo(
            "B (wrf, run 01234567) took 50 s (50%) more than A (wrf, run 01234567): 150 s against 100 s."
                + " The largest difference is under Communication: +45 s.");
    assertThat(Comparison.of(a, b).time().stream().mapToDouble(Comparison.Part::change).sum())
        .isCloseTo(50, within(1e-9));
  }

  @Test
  void comparesTheLaunchesOfAProgramThatNeverCallsMpi() {
    assertThat(new ComparisonText(hostname(0.94), hostname(40.96)).headline())
        .endsWith("The largest difference is under Launch: +40 s.");
  }

  @Test
  void doesNotCallARunFasterForHavingFailed() {
    Job failed = job(healthy(4, 10).setState(RunState.FAILED));

    assertThat(new ComparisonText(job(healthy(4, 100)), failed).headline())
        .contains("failed", "do not say which is faster");
  }

  @Test
  void listsWhatChangedAndNothingThatOnlyOneRunRecorded() {
    Job a =
        job(
            healthy(2, 100)
                .setSoftware(software("old", Map.of("SAME", "1")).setLibrary("MPICH").build()),
            rank(0, 90, null, "0"),
            rank(1, 90, null, "1"));
    Job b =
        job(
            healthy(2, 100)
                .setSoftware(software("new", Map.of("SAME", "1", "UCX_TLS", "tcp")).build()),
            rank(0, 90, null, "0"),
            rank(1, 90, null, "0"));

    assertThat(Comparison.of(a, b).changes())
        .containsExactly(
            new SetUp.Change("Build of the program", "old", "new"),
            new SetUp.Change("UCX_TLS", "(unset)", "tcp"),
            new SetUp.Change("Binding of rank 1", "CPUs 1", "CPUs 0"));
  }

  @Test
  void comparesTransfersThatCompleteDifferentlyAndWritesByTheirSlowestRank() {
    var blocking = ReportedRuns.transfers(TransferKind.RECEIVE, 262_144, 100, 10.2, 4);
    var polled =
        ReportedRuns.transfers(TransferKind.RECEIVE, 262_144, 100, 13.5, 4)
            .setCompletion(Completion.POLL);
    Job a =
        job(
            healthy(4, 60)
                .setTransfers(List.of(blocking.build()))
                .setFileIo(new FileIo(8_000_000_000L, 4, 3, 5.21, 1.7)));
    Job b =
        job(
            healthy(4, 60)
                .setTransfers(List.of(polled.build()))
                .setFileIo(new FileIo(8_000_000_000L, 4, 0, 7.49, 7.49)));

    assertThat(
            new ComparisonText(a, b)
                .sections().stream().map(ReportedRuns::text).collect(Collectors.joining("\n")))
        .contains("102 ms | 135 ms | 33 ms (32%) more", "blocking -> polling")
        .contains("MPI-IO throughput | 1,536 MB/s | 1,068 MB/s");
  }

  private static Software.Builder software(String fingerprint, Map<String, String> settings) {
    return Software.newBuilder()
        .setExecutables(List.of(new Executable("wrf", "/bin/wrf", fingerprint)))
        .setSettings(settings);
  }

  private static Job hostname(double seconds) {
    return job(
        healthy(0, seconds)
            .setEfficiency(Efficiency.newBuilder().build())
            .setCoreHours(CoreHours.newBuilder().build())
            .setStartup(Startup.newBuilder().setLaunchSeconds(seconds - 0.01).build()));
  }
}
