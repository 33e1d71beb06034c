package org.laggard.bench.load;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.apache.flink.util.FileUtils;
import org.laggard.agent.support.Checkout;
import org.laggard.bench.site.FlinkCluster;
import org.laggard.bench.site.TopicReader;
import org.laggard.cli.local.Ports;
import org.laggard.cli.stack.EmbeddedBroker;
import org.laggard.flink.PipelineJob;
import org.laggard.flink.kafka.TopicSetup;
import org.laggard.schemas.KafkaSettings;

/**
 * Stores a release's savepoints, which every later build must open. They are taken on the real
 * flink-dist, while a simulated job has a slow rank and only its last sample is still to come.
 */
public final class StoredSavepoint {
  static final Path RELEASES = Checkout.path("bench/src/test/resources/savepoints");
  static final int PARTITIONS = 1;
  static final String START_FILE = "start-millis";

  private static final int INTERVALS = 30;

  private StoredSavepoint() {}

  static Fleet fleet() {
    return new Fleet("stored", 1, INTERVALS, 1);
  }

  /** How far into the play the savepoints are taken. */
  static long takenAtMillis() {
    return fleet().durationMillis() - Fleet.INTERVAL_MILLIS;
  }

  public static void main(String[] args) throws Exception {
    Path release = RELEASES.resolve(PipelineJob.class.getPackage().getImplementationVersion());
    Path scratch = Files.createTempDirectory("laggard-savepoint-");
    try (var flink = new FlinkCluster(scratch.resolve("flink"));
        var broker = EmbeddedBroker.start(scratch.resolve("kafka"), Ports.free())) {
      var kafka = KafkaSettings.plain(broker.address());
      TopicSetup.ensure(kafka, PARTITIONS);
      waitUntil(() -> flink.taskManagersRegistered() == 2);
      flink.submit(PipelineJob.FLEET, broker.address());
      long nowMillis = System.currentTimeMillis();
      long startMillis = nowMillis - takenAtMillis();
      SampleBacklog.write(kafka, fleet(), startMillis, startMillis, nowMillis);
      flink.submit(PipelineJob.RUN, broker.address());
      waitUntil(() -> TopicReader.haveJobsPassed(broker.address(), nowMillis));
      FileUtils.deleteDirectory(release.toFile());
      for (PipelineJob job : PipelineJob.values()) {
        Path savepoint = flink.stop(job);
        FileUtils.copy(flinkPath(savepoint), flinkPath(release.resolve(job.title())), false);
      }
      Files.writeString(release.resolve(START_FILE), startMillis + "\n");
    }
    FileUtils.deleteDirectory(scratch.toFile());
    System.out.println("Stored " + release);
  }

  static org.apache.flink.core.fs.Path flinkPath(Path path) {
    return org.apache.flink.core.fs.Path.fromLocalFile(path.toFile());
  }

  private static void waitUntil(BooleanSupplier condition) throws InterruptedException {
    long deadlineNanos = System.nanoTime() + Duration.ofMinutes(5).toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() > deadlineNanos) {
        throw new IllegalStateException("The Flink cluster made no progress.");
      }
      Thread.sleep(500);
    }
  }
}
