package org.laggard.bench.day;

import java.util.List;
import java.util.Random;
import java.util.Set;
import org.laggard.analysis.simulation.SimulatedJob;
import org.laggard.analysis.simulation.SimulatedNode;

/** Acts out one job's story. */
final class Performance {
  /** As a hybrid job has them on two sockets. */
  private static final int RANKS_PER_NODE = 2;

  private static final int CORES_PER_RANK = 32;
  private static final double SLOW_HOST_FACTOR = 1.6;
  private static final int MOST_ROUNDS = 4;

  private final PlannedJob plan;
  private final Random random;
  private final SimulatedJob job;
  private final JobClock clock;

  private Performance(PlannedJob plan, int stretchSeconds, Set<String> slowHosts) {
    this.plan = plan;
    random = new Random(plan.seed());
    job = new SimulatedJob(plan.hosts().size(), RANKS_PER_NODE);
    job.application = plan.name() + "-";
    job.intervalSeconds = JobClock.INTERVAL_SECONDS;
    job.staggerSeconds = 3;
    job.noise = random.nextDouble(0.005, 0.05);
    job.transferSeconds = random.nextDouble(0.0002, 0.005);
    job.all(rank -> rank.sample.setCores(CORES_PER_RANK));
    for (int node = 0; node < plan.hosts().size(); node++) {
      String host = plan.hosts().get(node);
      job.nodes.set(node, new SimulatedNode(host));
      job.nodes.get(node).gigabitsPerSecond = 200;
      multiplyWork(node, slowHosts.contains(host) ? SLOW_HOST_FACTOR : 1);
    }
    clock = new JobClock(plan, job, stretchSeconds);
  }

  static JobClock play(PlannedJob plan, int stretchSeconds, Set<String> slowHosts) {
    var performance = new Performance(plan, stretchSeconds, slowHosts);
    performance.act();
    performance.clock.work(performance.clock.secondsLeft());
    performance.clock.end(List.of(Story.CANCELLED, Story.DEADLOCK).contains(plan.story()));
    return performance.clock;
  }

  private void act() {
    switch (plan.story()) {
      case STEADY, CANCELLED -> {}
      case PHASES -> changePhases();
      case CHECKPOINTS -> writeCheckpoints();
      case BUSY_FIRST_RANK -> job.rank(0).workSeconds *= random.nextDouble(1.2, 3);
      case UNEVEN_NODES -> {
        for (int node = 0; node < job.nodes.size(); node++) {
          multiplyWork(node, Math.exp(0.25 * random.nextGaussian()));
        }
      }
      case WORK_GATHERS_ON_A_NODE -> {
        workAWhile();
        multiplyWork(random.nextInt(job.nodes.size()), random.nextDouble(1.3, 2.5));
      }
      case DEADLOCK -> {
        workAWhile();
        job.all(rank -> rank.waitsFor("MPI_Recv", rank.sample.getRank() ^ 1));
        clock.standStill(clock.secondsLeft());
      }
      case BAD_BINDING ->
          job.all(
              rank -> {
                rank.delayed = 0.5;
                rank.sample.setAllowedCpus("0");
              });
      case TRANSFERS_SLOW_DOWN -> {
        workAWhile();
        job.transferSeconds += random.nextDouble(0.02, 0.1);
      }
      case WRITES_SLOW_DOWN -> {
        job.all(rank -> rank.writeSeconds = 0.01);
        workAWhile();
        job.all(rank -> rank.writeSeconds = 0.08);
      }
    }
  }

  private void changePhases() {
    for (int round = 0; round < MOST_ROUNDS; round++) {
      clock.work(plan.seconds() / (MOST_ROUNDS + 1));
      double factor = round % 2 == 0 ? random.nextDouble(1.5, 4) : random.nextDouble(0.25, 0.7);
      job.all(rank -> rank.workSeconds *= factor);
    }
  }

  /** Rank 0 writes, and the others wait for it. */
  private void writeCheckpoints() {
    int seconds = Math.min(plan.seconds() / 30, random.nextInt(5, 90));
    for (int round = 0; round < MOST_ROUNDS; round++) {
      clock.work(plan.seconds() / (MOST_ROUNDS + 1));
      job.rank(0).workSeconds *= 20;
      clock.work(seconds);
      job.rank(0).workSeconds /= 20;
    }
  }

  private void workAWhile() {
    clock.work((int) (plan.seconds() * random.nextDouble(0.2, 0.9)));
  }

  private void multiplyWork(int node, double factor) {
    job.ranksOn(node).forEach(rank -> job.rank(rank).workSeconds *= factor);
  }
}
