package org.laggard.flink.local;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.HeartbeatManagerOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.SecurityOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.util.FileUtils;
import org.laggard.analysis.model.Settings;
import org.laggard.flink.PipelineJob;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.PrivateFiles;
import org.laggard.schemas.UserError;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Both jobs on a MiniCluster in this JVM, resuming from the checkpoints in a directory. */
public final class LocalPipeline implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(LocalPipeline.class);
  private static final long STOP_SECONDS = 10;

  private final MiniCluster cluster;
  private final Path directory;
  private final int parallelism;
  private final Map<PipelineJob, JobID> jobs = new EnumMap<>(PipelineJob.class);
  private final CompletableFuture<String> failure = new CompletableFuture<>();

  private LocalPipeline(MiniCluster cluster, Path directory, int parallelism) {
    this.cluster = cluster;
    this.directory = directory;
    this.parallelism = parallelism;
  }

  /** Starts Flink alone. That needs no broker, so the two can start side by side. */
  public static LocalPipeline start(Path directory, int parallelism) throws IOException {
    PrivateFiles.folder(directory.resolve("checkpoints"));
    // Emptied at each start, so it has a name that no folder of the user's would have.
    Path scratch = directory.resolve("flink-scratch").toAbsolutePath();
    FileUtils.deleteDirectory(scratch.toFile());
    var cluster =
        new ClosedMiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(clusterSettings(PrivateFiles.folder(scratch), parallelism))
                .setCommonBindAddress(ClosedMiniCluster.LOOPBACK)
                .setNumSlotsPerTaskManager(parallelism + 1)
                .withRandomPorts()
                .build());
    try {
      cluster.start();
    } catch (Exception e) {
      throw new IOException("Flink did not start: " + UserError.causeOf(e), e);
    }
    return new LocalPipeline(cluster, directory, parallelism);
  }

  /** Submits both jobs. Their topics must exist. */
  public void run(KafkaSettings kafka, Settings settings, Duration checkpointInterval)
      throws IOException {
    for (PipelineJob job : PipelineJob.values()) {
      Configuration own = Checkpoints.in(checkpointsOf(job));
      own.set(CheckpointingOptions.CHECKPOINTING_INTERVAL, checkpointInterval);
      own.set(CoreOptions.DEFAULT_PARALLELISM, job == PipelineJob.RUN ? parallelism : 1);
      var environment = new StreamExecutionEnvironment(own);
      job.define(environment, kafka, settings);
      StreamGraph graph = environment.getStreamGraph();
      graph.setJobName(job.title());
      JobID id = cluster.submitJob(graph.getJobGraph()).join().getJobID();
      jobs.put(job, id);
      var unused = cluster.requestJobResult(id).thenAccept(result -> ended(job, result));
    }
  }

  /** Completes, with a sentence, if a job ends of itself. Flink retries whatever may pass. */
  public CompletableFuture<String> failure() {
    return failure;
  }

  /** Completes when both jobs have written a checkpoint. */
  public CompletableFuture<Void> checkpoint() {
    return CompletableFuture.allOf(
        jobs.values().stream().map(cluster::triggerCheckpoint).toArray(CompletableFuture[]::new));
  }

  /** The size of both jobs' latest checkpoints. */
  public long checkpointBytes() {
    return jobs.values().stream()
        .map(id -> cluster.getExecutionGraph(id).join().getCheckpointStatsSnapshot())
        .map(statistics -> statistics.getHistory().getLatestCompletedCheckpoint())
        .mapToLong(latest -> latest == null ? 0 : latest.getStateSize())
        .sum();
  }

  @Override
  public void close() {
    try {
      checkpoint().thenCompose(unused -> cancel()).get(STOP_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException e) {
      log.warn("The next start reads again from an earlier checkpoint: {}", e.toString());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    cluster.closeAsync().join();
  }

  private CompletableFuture<Void> cancel() {
    return CompletableFuture.allOf(
        jobs.values().stream()
            .map(id -> cluster.cancelJob(id).thenCompose(unused -> cluster.requestJobResult(id)))
            .toArray(CompletableFuture[]::new));
  }

  private void ended(PipelineJob job, JobResult result) {
    result
        .getSerializedThrowable()
        .ifPresent(
            cause ->
                failure.complete(
                    "The Flink job %s stopped: %s. If its checkpoint is damaged, remove %s."
                        .formatted(job.title(), UserError.causeOf(cause), checkpointsOf(job))));
  }

  private Path checkpointsOf(PipelineJob job) {
    return directory.resolve("checkpoints").resolve(job.title());
  }

  private static Configuration clusterSettings(Path scratch, int parallelism) {
    Configuration settings = ClosedMiniCluster.prepare(new Configuration());
    settings.set(CoreOptions.TMP_DIRS, scratch.toString());
    settings.set(WebOptions.TMP_DIR, scratch.toString());
    MemorySize network = MemorySize.ofMebiBytes(24 + (long) parallelism * parallelism);
    // A full node's sample would fill half a buffer of the usual size, and each one wakes a thread.
    settings.set(TaskManagerOptions.MEMORY_SEGMENT_SIZE, new MemorySize(128 << 10));
    settings.set(TaskManagerOptions.NETWORK_MEMORY_MIN, network);
    settings.set(TaskManagerOptions.NETWORK_MEMORY_MAX, network);
    settings.set(SecurityOptions.DELEGATION_TOKENS_ENABLED, false);
    // Its parts can only be silent together, as when the process is suspended.
    settings.set(HeartbeatManagerOptions.HEARTBEAT_TIMEOUT, Duration.ofDays(365));
    return settings;
  }
}
