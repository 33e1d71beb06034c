package org.laggard.bench.scoreboard;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.laggard.bench.cluster.TestCluster;
import org.laggard.bench.site.TopicReader;
import org.laggard.bench.support.Stack;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.Sample;
import org.laggard.schemas.Topics;

/**
 * Runs jobs on the test cluster through the real pipeline, several at a time, and keeps their
 * samples.
 */
final class Recorder {
  private static final int NODES_PER_JOB = 4;
  private static final int GROUPS_OF_OWN_NODES = 3;
  private static final long STAGGER_MILLIS = 1_500;

  private final Stack stack;
  private final TestCluster cluster;
  private final Workloads programs;
  private final List<Trial> trials = Collections.synchronizedList(new ArrayList<>());

  private Recorder(Stack stack, TestCluster cluster, Workloads programs) {
    this.stack = stack;
    this.cluster = cluster;
    this.programs = programs;
  }

  static Recording record(Map<String, Scenario> jobs, int atOnce, Path folder)
      throws IOException, InterruptedException, ExecutionException {
    boolean anySleeps = jobs.values().stream().anyMatch(scenario -> !scenario.spins);
    int nodeCount = anySleeps ? NODES_PER_JOB * (1 + GROUPS_OF_OWN_NODES) : 1;
    try (var cluster = TestCluster.start(nodeCount);
        Stack stack = Stack.startOn(cluster.bridgeAddress(), folder.resolve("stack"))) {
      cluster.startAgents(stack);
      var recorder = new Recorder(stack, cluster, new Workloads(folder));
      if (anySleeps) {
        recorder.runSleepingJobs(jobs, atOnce);
      }
      recorder.runAll(queue(jobs, true, false), cluster.nodes());
      return new Recording(List.copyOf(recorder.trials), recorder.samples());
    }
  }

  private void runSleepingJobs(Map<String, Scenario> jobs, int atOnce)
      throws InterruptedException, ExecutionException {
    var sharing = queue(jobs, false, false);
    var alone = queue(jobs, false, true);
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      var lanes = new ArrayList<Future<?>>();
      for (int lane = 0; lane < Math.max(atOnce, GROUPS_OF_OWN_NODES + 1); lane++) {
        int group = lane < GROUPS_OF_OWN_NODES ? lane + 1 : 0;
        var hosts =
            new ArrayList<>(
                cluster.nodes().subList(group * NODES_PER_JOB, (group + 1) * NODES_PER_JOB));
        Collections.rotate(hosts, lane);
        Callable<Void> work =
            () -> {
              runAll(group > 0 ? alone : sharing, hosts);
              runAll(sharing, hosts);
              return null;
            };
        lanes.add(threads.submit(work));
        Thread.sleep(STAGGER_MILLIS);
      }
      for (Future<?> lane : lanes) {
        lane.get();
      }
    } finally {
      threads.shutdownNow();
    }
  }

  private static Queue<Map.Entry<String, Scenario>> queue(
      Map<String, Scenario> jobs, boolean spins, boolean needsOwnNodes) {
    return new ConcurrentLinkedQueue<>(
        jobs.entrySet().stream()
            .filter(
                job ->
                    job.getValue().spins == spins && job.getValue().needsOwnNodes == needsOwnNodes)
            .toList());
  }

  private void runAll(Queue<Map.Entry<String, Scenario>> queue, List<String> hosts)
      throws IOException, InterruptedException {
    for (var job = queue.poll(); job != null; job = queue.poll()) {
      if (job.getValue().afterHealthyRun) {
        run(job.getKey() + "-before", job.getKey(), job.getValue().healthyTwin(), hosts);
      }
      run(job.getKey(), job.getKey(), job.getValue(), hosts);
    }
  }

  private void run(String job, String application, Scenario scenario, List<String> hosts)
      throws IOException, InterruptedException {
    try {
      Trial trial =
          new TrialRunner(stack, cluster, hosts, job, scenario).run(programs, application);
      trials.add(trial);
      System.err.printf(
          "%s (%s): %s%n",
          job, scenario.title, trial.verdicts().stream().map(Sighting::kind).toList());
    } catch (IllegalStateException e) {
      System.err.printf(
          "%s (%s) did not run, and is not scored: %s%n", job, scenario.title, e.getMessage());
    }
  }

  private List<Sample> samples() {
    return TopicReader.readAll(stack.ownersKafka(), Topics.SAMPLES, Sample.class).stream()
        .filter(sample -> sample.getBody() instanceof RunSample)
        .toList();
  }
}
