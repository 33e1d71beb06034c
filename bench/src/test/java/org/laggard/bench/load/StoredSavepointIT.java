package org.laggard.bench.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.laggard.bench.load.StoredSavepoint.flinkPath;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.laggard.analysis.model.Settings;
import org.laggard.bench.site.TopicReader;
import org.laggard.cli.local.Ports;
import org.laggard.cli.stack.EmbeddedBroker;
import org.laggard.flink.PipelineJob;
import org.laggard.flink.kafka.TopicSetup;
import org.laggard.flink.local.LocalPipeline;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.Topics;

/** If this fails, a change to a state record or an operator's uid would break a site's upgrade. */
class StoredSavepointIT {
  static List<File> releases() {
    return List.of(StoredSavepoint.RELEASES.toFile().listFiles());
  }

  /**
   * The broker holds only the job's last sample, so the finding can only come from the savepoint.
   */
  @ParameterizedTest
  @MethodSource("releases")
  void resumesWithItsOpenFinding(File release, @TempDir Path folder) throws Exception {
    Path stored = release.toPath();
    long startMillis =
        Long.parseLong(Files.readString(stored.resolve(StoredSavepoint.START_FILE)).trim());
    long takenMillis = startMillis + StoredSavepoint.takenAtMillis();
    for (PipelineJob job : PipelineJob.values()) {
      Path checkpoint = folder.resolve("checkpoints").resolve(job.title()).resolve("chk-1");
      FileUtils.copy(flinkPath(stored.resolve(job.title())), flinkPath(checkpoint), false);
    }
    Fleet fleet = StoredSavepoint.fleet();

    try (var broker = EmbeddedBroker.start(folder.resolve("kafka"), Ports.free());
        var pipeline = LocalPipeline.start(folder, 1)) {
      var kafka = KafkaSettings.plain(broker.address());
      TopicSetup.ensure(kafka, StoredSavepoint.PARTITIONS);
      SampleBacklog.write(kafka, fleet, startMillis, takenMillis, takenMillis + 120_000);
      pipeline.run(kafka, Settings.defaults(), PipelineJob.CHECKPOINT_INTERVAL);

      JobReport report =
          await()
              .atMost(Duration.ofMinutes(3))
              .pollInterval(Duration.ofSeconds(1))
              .failFast(() -> assertThat(pipeline.failure()).isNotDone())
              .until(() -> completeReport(broker.address()), Optional::isPresent)
              .orElseThrow();

      assertThat(report.getFindings())
          .filteredOn(finding -> finding.getKind() == FindingKind.STRAGGLER)
          .singleElement()
          .satisfies(
              finding -> {
                assertThat(finding.getRanks()).containsExactly(fleet.jobs().get(0).culprit());
                assertThat(finding.getOpenedAt().toEpochMilli()).isLessThan(takenMillis);
              });
      // Only a job that has restored every operator can take a checkpoint.
      await()
          .atMost(Duration.ofMinutes(1))
          .ignoreExceptions()
          .untilAsserted(() -> pipeline.checkpoint().join());
    }
  }

  private static Optional<JobReport> completeReport(String kafka) {
    return TopicReader.readAll(kafka, Topics.RUNS, RunSnapshot.class).stream()
        .map(RunSnapshot::getReport)
        .filter(JobReport::getComplete)
        .findFirst();
  }
}
