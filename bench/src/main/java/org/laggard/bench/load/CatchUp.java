package org.laggard.bench.load;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import org.laggard.report.api.JobSummary;

/**
 * One measurement of throughput: a fleet's whole play lies in the broker, and is read as fast as it
 * can be, first by the bare consumer and then by both jobs and the server.
 */
record CatchUp(
    long rankSamples,
    long sampleBytes,
    double consumerSeconds,
    double pipelineSeconds,
    long busyStateBytes,
    long busyHeapBytes,
    long restingStateBytes,
    LoadVerdicts verdicts) {

  /** Long enough for the state of finished jobs to be dropped. */
  private static final Duration AFTERMATH = Duration.ofMinutes(4);

  /** The size of the state is taken, with a checkpoint, this far into the play. */
  private static final double BUSIEST = 0.75;

  static CatchUp measure(Fleet fleet, int parallelism) throws Exception {
    try (var rig = new Rig(parallelism)) {
      long endMillis = System.currentTimeMillis();
      long startMillis = endMillis - AFTERMATH.toMillis() - fleet.durationMillis();
      long sampleBytes =
          SampleBacklog.write(rig.kafka(), fleet, startMillis, startMillis, endMillis);

      long began = System.nanoTime();
      BareConsumer.read(rig.kafka(), fleet.rankSamples());
      double consumerSeconds = secondsSince(began);

      long idleHeapBytes = liveHeapBytes();
      began = System.nanoTime();
      rig.startJobs(Duration.ofDays(1));
      rig.await(() -> rig.hasHeardUpTo(startMillis + (long) (BUSIEST * fleet.durationMillis())));
      long busyStateBytes = rig.checkpointBytes();
      long collectedBefore = collectorMillis();
      long busyHeapBytes = liveHeapBytes() - idleHeapBytes;
      double weighingSeconds = (collectorMillis() - collectedBefore) / 1e3;
      rig.await(() -> rig.server().cluster().runningJobs() == 0 && allComplete(rig, fleet));
      double pipelineSeconds = secondsSince(began) - weighingSeconds;

      rig.await(() -> rig.hasPassed(endMillis));
      return new CatchUp(
          fleet.rankSamples(),
          sampleBytes,
          consumerSeconds,
          pipelineSeconds,
          busyStateBytes,
          busyHeapBytes,
          rig.checkpointBytes(),
          LoadVerdicts.of(fleet, rig.jobs()));
    }
  }

  private static boolean allComplete(Rig rig, Fleet fleet) {
    return rig.jobs().stream().filter(JobSummary::complete).count() == fleet.jobs().size();
  }

  private static long liveHeapBytes() {
    ManagementFactory.getMemoryMXBean().gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  private static long collectorMillis() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .mapToLong(collector -> collector.getCollectionTime())
        .sum();
  }

  private static double secondsSince(long nanos) {
    return (System.nanoTime() - nanos) / 1e9;
  }
}
