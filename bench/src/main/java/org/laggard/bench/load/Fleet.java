package org.laggard.bench.load;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.ObjLongConsumer;
import org.laggard.schemas.Sample;

/** A full cluster of 128-rank nodes, as its agents would report it. A seed fixes all of it. */
final class Fleet {
  static final int INTERVAL_MILLIS = 10_000;

  /** Most jobs are small, and most nodes are in large ones. */
  private static final int[] JOB_NODES = {
    1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 4, 4, 4, 8, 8, 16, 32, 64
  };

  /** The first job's share of the fleet: 100,000 ranks on 10,000 nodes. */
  private static final double LARGEST_JOB = 0.0782;

  private static final int JOBS_PER_FAULT = 10;
  private static final double FAULTS_BEGIN = 0.45;

  /** A node reports at its own moment in each interval, by its own monotonic clock. */
  record Node(int number, LoadJob job, long phaseMillis, long bootedMillisAgo) {}

  private final List<LoadJob> jobs = new ArrayList<>();
  private final List<Node> nodes = new ArrayList<>();
  private final int intervals;

  /** The jobs last for {@code intervals} samples. The largest, and every tenth, has a fault. */
  Fleet(String name, int size, int intervals, long seed) {
    this.intervals = intervals;
    var random = new Random(seed);
    while (nodes.size() < size) {
      int wanted =
          jobs.isEmpty()
              ? (int) Math.ceil(size * LARGEST_JOB)
              : JOB_NODES[random.nextInt(JOB_NODES.length)];
      LoadJob job = nextJob(name, Math.min(wanted, size - nodes.size()), random);
      jobs.add(job);
      for (int i = 0; i < job.nodes(); i++) {
        long phaseMillis = random.nextInt(INTERVAL_MILLIS);
        nodes.add(new Node(nodes.size(), job, phaseMillis, 3_600_000L + random.nextInt(1 << 30)));
      }
    }
    nodes.sort(Comparator.comparingLong(Node::phaseMillis));
  }

  List<LoadJob> jobs() {
    return jobs;
  }

  long rankSamples() {
    return (long) nodes.size() * intervals * LoadJob.RANKS_PER_NODE;
  }

  long durationMillis() {
    return (long) intervals * INTERVAL_MILLIS;
  }

  /** Hands over every sample and heartbeat in order, with the time at which it is sent. */
  void play(long startMillis, ObjLongConsumer<Sample> agents) {
    var samples = new Samples(startMillis, intervals);
    for (int interval = 0; interval < intervals; interval++) {
      for (Node node : nodes) {
        Sample sample = samples.ofRun(node, interval);
        agents.accept(sample, sample.getWallMillis());
        agents.accept(samples.heartbeat(node, interval), sample.getWallMillis());
      }
    }
  }

  static String host(int node) {
    return "n" + node;
  }

  private LoadJob nextJob(String fleet, int size, Random random) {
    int number = jobs.size();
    Fault[] faults = Fault.values();
    return new LoadJob(
        fleet + "-" + number,
        nodes.size(),
        size,
        number % JOBS_PER_FAULT == 0 ? faults[number / JOBS_PER_FAULT % faults.length] : null,
        random.nextInt(size * LoadJob.RANKS_PER_NODE),
        FAULTS_BEGIN * durationMillis() / 1000);
  }
}
