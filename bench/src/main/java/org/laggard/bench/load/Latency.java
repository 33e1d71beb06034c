package org.laggard.bench.load;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.laggard.flink.PipelineJob;
import org.laggard.report.api.JobSummary;
import org.laggard.schemas.RunSample;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "latency",
    mixinStandardHelpOptions = true,
    description = "Plays a simulated fleet in real time, and times its records' way to the server.")
public final class Latency implements Callable<Integer> {
  private static final int PARALLELISM = 2;
  private static final int WARM_UP_NODES = 2_000;

  /** Left out of the figures, as the jobs are still starting. */
  private static final long START_MILLIS = 2L * Fleet.INTERVAL_MILLIS;

  @Option(names = "--nodes", description = "The fleet's size (default: ${DEFAULT-VALUE}).")
  private int size = 10_000;

  @Option(names = "--intervals", description = "Samples of each node (default: ${DEFAULT-VALUE}).")
  private int intervals = 7;

  private final Map<String, Long> endSentMillis = new ConcurrentHashMap<>();
  private final Map<String, Long> reportMillis = new HashMap<>();
  private final List<Long> heartbeatMillis = new ArrayList<>();

  public static void main(String[] args) {
    System.exit(new CommandLine(new Latency()).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    System.err.println("Warming up ...");
    var unused = CatchUp.measure(new Fleet("warm", WARM_UP_NODES, 15, 1), PARALLELISM);
    var fleet = new Fleet("job", size, intervals, 1);
    try (var rig = new Rig(PARALLELISM)) {
      rig.startJobs(PipelineJob.CHECKPOINT_INTERVAL);
      long startMillis = System.currentTimeMillis();
      var playing = CompletableFuture.runAsync(() -> play(rig, fleet, startMillis));
      Thread.sleep(START_MILLIS);
      rig.await(
          () -> {
            if (!playing.isDone()) {
              noteHeartbeats(rig);
            }
            noteReports(rig);
            return playing.isCompletedExceptionally() || reportMillis.size() == fleet.jobs().size();
          });
      playing.join();
    }
    System.out.printf("%,d nodes of %d ranks, live%n", size, LoadJob.RANKS_PER_NODE);
    print("from the broker through the run job to the server", heartbeatMillis);
    print(
        "from a job's last sample to its complete report", new ArrayList<>(reportMillis.values()));
    return 0;
  }

  private void play(Rig rig, Fleet fleet, long startMillis) {
    try (var writer = new SampleWriter(rig.kafka())) {
      fleet.play(
          startMillis,
          (sample, millis) -> {
            LockSupport.parkNanos(
                TimeUnit.MILLISECONDS.toNanos(millis - System.currentTimeMillis()));
            if (sample.getBody() instanceof RunSample run && run.getLast()) {
              // When it was due, so that a generator that falls behind hides nothing.
              endSentMillis.put(run.getIdentity().getRunId(), millis);
            }
            writer.send(sample, millis);
          });
    }
  }

  private void noteHeartbeats(Rig rig) {
    var cluster = rig.server().cluster();
    if (cluster.lastHeardAt() != null) {
      heartbeatMillis.add(Duration.between(cluster.lastHeardAt(), cluster.now()).toMillis());
    }
  }

  private void noteReports(Rig rig) {
    if (endSentMillis.isEmpty()) {
      return;
    }
    for (JobSummary job : rig.jobs()) {
      Long sentMillis = endSentMillis.get(job.runId());
      if (job.complete() && sentMillis != null) {
        reportMillis.putIfAbsent(job.runId(), System.currentTimeMillis() - sentMillis);
      }
    }
  }

  private static void print(String what, List<Long> millis) {
    Collections.sort(millis);
    System.out.printf(
        "  %-50s median %.1f s, longest %.1f s%n",
        what, millis.get(millis.size() / 2) / 1e3, millis.get(millis.size() - 1) / 1e3);
  }
}
