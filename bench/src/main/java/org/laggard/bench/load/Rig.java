package org.laggard.bench.load;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.flink.util.FileUtils;
import org.laggard.analysis.model.Settings;
import org.laggard.bench.site.TopicReader;
import org.laggard.cli.local.Ports;
import org.laggard.cli.server.ServerOptions;
import org.laggard.cli.stack.EmbeddedBroker;
import org.laggard.flink.kafka.TopicSetup;
import org.laggard.flink.local.LocalPipeline;
import org.laggard.report.api.JobFilter;
import org.laggard.report.api.JobSummary;
import org.laggard.report.api.Parameters;
import org.laggard.report.api.Queries;
import org.laggard.schemas.KafkaSettings;
import org.laggard.server.Server;
import org.laggard.server.client.ServerClient;
import picocli.CommandLine;

/** A new broker, Flink cluster and server in this JVM, for one measurement. */
final class Rig implements AutoCloseable {
  private static final int PARTITIONS = 12;
  private static final Duration PATIENCE = Duration.ofMinutes(30);
  private static final long POLL_MILLIS = 500;

  private final Path folder = Files.createTempDirectory("laggard-load-");
  private final EmbeddedBroker broker = EmbeddedBroker.start(folder.resolve("kafka"), Ports.free());
  private final KafkaSettings kafka = KafkaSettings.plain(broker.address());
  private final LocalPipeline pipeline;
  private final Server server;
  private final Queries queries;

  Rig(int parallelism) throws IOException {
    TopicSetup.ensure(kafka, PARTITIONS);
    pipeline = LocalPipeline.start(folder.resolve("flink"), parallelism);
    var options =
        CommandLine.populateCommand(
            new ServerOptions(), "--no-slurm", "--listen", Ports.text(Ports.free()));
    server = Server.start(options.settings(kafka.properties(), folder.resolve("server"), false));
    queries = new ServerClient(server.url(), null);
  }

  KafkaSettings kafka() {
    return kafka;
  }

  Queries server() {
    return queries;
  }

  void startJobs(Duration checkpointInterval) throws IOException {
    pipeline.run(kafka, Settings.defaults(), checkpointInterval);
  }

  List<JobSummary> jobs() {
    return queries.jobs(
        Parameters.jobFilter(Map.of("limit", Integer.toString(JobFilter.MAX_LIMIT))));
  }

  boolean hasHeardUpTo(long millis) {
    Instant heard = queries.cluster().lastHeardAt();
    return heard != null && heard.toEpochMilli() >= millis;
  }

  boolean hasPassed(long millis) {
    return TopicReader.haveJobsPassed(kafka.bootstrap(), millis);
  }

  /** Takes a checkpoint of both jobs, and returns its size. */
  long checkpointBytes() {
    pipeline.checkpoint().join();
    return pipeline.checkpointBytes();
  }

  void await(BooleanSupplier condition) throws InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!condition.getAsBoolean()) {
      if (pipeline.failure().isDone() || Instant.now().isAfter(deadline)) {
        throw new IllegalStateException(pipeline.failure().getNow("The pipeline is stuck."));
      }
      Thread.sleep(POLL_MILLIS);
    }
  }

  @Override
  public void close() throws IOException {
    pipeline.close();
    server.close();
    broker.close();
    FileUtils.deleteDirectory(folder.toFile());
  }
}
