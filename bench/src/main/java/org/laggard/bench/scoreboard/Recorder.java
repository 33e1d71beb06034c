package org.laggard.bench.scoreboard;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.avro.file.CodecFactory;
import org.jspecify.annotations.Nullable;
import org.laggard.bench.cluster.TestCluster;
import org.laggard.bench.scoreboard.Scenario.Place;
import org.laggard.bench.support.Stack;

/** Runs jobs on the test cluster through the real pipeline, and writes them down as they end. */
final class Recorder {
  private static final int NODES_PER_JOB = 4;
  private static final int GROUPS_OF_OWN_NODES = 3;
  private static final int NODES_OF_REAL_JOBS = 2;
  private static final int JOBS_PER_BAD_NODE = 3;

  private final Map<String, Scenario> jobs;
  private final Stack stack;
  private final TestCluster cluster;
  private final Launcher launcher;
  private final Tap tap;
  private final Destination destination;
  private final List<Trial> trials = new ArrayList<>();

  /** {@code reports} is the folder for each job's {@code laggard report}, if they are wanted. */
  record Destination(Path file, @Nullable Path reports) {}

  private Recorder(
      Map<String, Scenario> jobs,
      Stack stack,
      TestCluster cluster,
      Launcher launcher,
      Tap tap,
      Destination destination) {
    this.jobs = jobs;
    this.stack = stack;
    this.cluster = cluster;
    this.launcher = launcher;
    this.tap = tap;
    this.destination = destination;
  }

  static Recording record(
      Map<String, Scenario> jobs, int atOnce, Path folder, Destination destination)
      throws IOException, InterruptedException, ExecutionException {
    boolean anySleeps = jobs.values().stream().anyMatch(job -> job.place != Place.WHOLE_MACHINE);
    int badNodes =
        Math.floorDiv(
            queue(jobs, Place.BAD_NODE).size() + JOBS_PER_BAD_NODE - 1, JOBS_PER_BAD_NODE);
    int nodeCount =
        anySleeps ? NODES_PER_JOB * (1 + GROUPS_OF_OWN_NODES) + badNodes : NODES_OF_REAL_JOBS;
    try (var cluster = TestCluster.start(nodeCount);
        Stack stack =
            Stack.startOn(cluster.bridgeAddress(), folder.resolve("stack"), "--no-prometheus");
        var tap = new Tap(stack.ownersKafka())) {
      for (String node : cluster.nodes()) {
        cluster.startAgent(node, cluster.agentWithDefaults(node, stack.kafka()));
      }
      cluster.startAgents(stack);
      var recorder = new Recorder(jobs, stack, cluster, new Launcher(folder), tap, destination);
      if (anySleeps) {
        recorder.runSleepingJobs(atOnce);
      }
      // Idle agents would take time from ranks that need all of both cores.
      cluster.nodes().stream().skip(NODES_OF_REAL_JOBS).forEach(cluster::stopAgent);
      recorder.runAll(queue(jobs, Place.WHOLE_MACHINE), cluster.nodes());
      return recorder.save(CodecFactory.bzip2Codec());
    }
  }

  private void runSleepingJobs(int atOnce) throws InterruptedException, ExecutionException {
    Queue<String> sharing = queue(jobs, Place.SHARED_NODES);
    Queue<String> alone = queue(jobs, Place.OWN_NODES);
    var lanes = new ArrayList<Callable<Void>>();
    for (int lane = 0; lane < Math.max(atOnce, GROUPS_OF_OWN_NODES + 1); lane++) {
      int group = lane < GROUPS_OF_OWN_NODES ? lane + 1 : 0;
      boolean hasBadNodes = lane == GROUPS_OF_OWN_NODES;
      var hosts =
          new ArrayList<>(
              cluster.nodes().subList(group * NODES_PER_JOB, (group + 1) * NODES_PER_JOB));
      Collections.rotate(hosts, lane);
      lanes.add(
          () -> {
            if (hasBadNodes) {
              runOnBadNodes(hosts);
            }
            runAll(group > 0 ? alone : sharing, hosts);
            runAll(sharing, hosts);
            return null;
          });
    }
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      for (Future<Void> lane : threads.invokeAll(lanes)) {
        lane.get();
      }
    } finally {
      threads.shutdownNow();
    }
  }

  /** The bad nodes are the cluster's last, and get no other jobs. */
  private void runOnBadNodes(List<String> goodHosts) throws IOException, InterruptedException {
    int done = 0;
    for (String job : queue(jobs, Place.BAD_NODE)) {
      Scenario scenario = Objects.requireNonNull(jobs.get(job));
      var hosts = new ArrayList<>(goodHosts.subList(0, scenario.nodes - 1));
      hosts.add(cluster.nodes().get(cluster.nodes().size() - 1 - done++ / JOBS_PER_BAD_NODE));
      run(job, job, scenario, hosts);
    }
  }

  private static Queue<String> queue(Map<String, Scenario> jobs, Place place) {
    return new ConcurrentLinkedQueue<>(
        jobs.entrySet().stream()
            .filter(job -> job.getValue().place == place)
            .map(Map.Entry::getKey)
            .toList());
  }

  private void runAll(Queue<String> queue, List<String> hosts)
      throws IOException, InterruptedException {
    for (String job = queue.poll(); job != null; job = queue.poll()) {
      Scenario scenario = Objects.requireNonNull(jobs.get(job));
      if (scenario.afterHealthyRun) {
        run(job + "-before", job, scenario.healthyTwin(), hosts);
      }
      run(job, job, scenario, hosts);
    }
  }

  private void run(String job, String application, Scenario scenario, List<String> hosts)
      throws IOException, InterruptedException {
    Trial trial;
    try {
      trial = new TrialRunner(stack, cluster, hosts, job, scenario).run(launcher, application);
    } catch (IllegalStateException e) {
      System.err.printf(
          "%s (%s) did not run, and is not scored: %s%n", job, scenario.title, e.getMessage());
      return;
    }
    System.err.printf(
        "%s (%s): %s%n",
        job, scenario.title, trial.verdicts().stream().map(Sighting::kind).toList());
    keep(trial);
  }

  private synchronized void keep(Trial trial) throws IOException {
    trials.add(trial);
    // Other jobs may be running, so this compresses for speed.
    save(CodecFactory.deflateCodec(1));
    Path reports = destination.reports();
    if (reports != null) {
      Files.writeString(
          Files.createDirectories(reports).resolve(trial.job() + ".txt"),
          "%s\n%s\n\n%s"
              .formatted(
                  trial.title(),
                  String.join(" ", trial.options()),
                  stack.laggard("report", trial.job()).run().out()));
    }
  }

  private Recording save(CodecFactory compression) throws IOException {
    tap.catchUp();
    var recording =
        new Recording(
            List.copyOf(trials), List.copyOf(tap.accusations.values()), List.copyOf(tap.samples));
    recording.write(destination.file(), compression);
    return recording;
  }
}
