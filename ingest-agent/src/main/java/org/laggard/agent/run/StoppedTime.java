package org.laggard.agent.run;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import org.laggard.schemas.FileCounters;
import org.laggard.schemas.RankSample;

/** How long one rank has been stopped. The kernel keeps no such figure, so glances are summed. */
final class StoppedTime {
  private static final long TELLING_NANOS = Duration.ofSeconds(1).toNanos();

  private long nanos;
  private long inMpiNanos;
  private long inFilesNanos;
  private long usefulNanos;

  StoppedTime(RankSample remembered) {
    nanos = remembered.getStoppedNanos();
    inMpiNanos = remembered.getStoppedInMpiNanos();
    FileCounters files = remembered.getOrdinaryIo();
    inFilesNanos = files == null ? 0 : files.getStoppedNanos();
  }

  /** For how long the rank ran between two samples, going by the CPU time that it usually takes. */
  static long awakeNanos(RankSample before, RankSample after) {
    long cpuBefore = requireNonNullElse(before.getCpuNanos(), 0L);
    long awakeBefore = before.getElapsedNanos() - before.getStoppedNanos();
    double usualCpus =
        cpuBefore > 0 && awakeBefore > TELLING_NANOS ? (double) cpuBefore / awakeBefore : 1;
    return (long) ((requireNonNullElse(after.getCpuNanos(), cpuBefore) - cpuBefore) / usualCpus);
  }

  void add(long moreNanos, RankSample whileStopped) {
    FileCounters files = whileStopped.getOrdinaryIo();
    nanos += moreNanos;
    inMpiNanos += whileStopped.getInProgress() != null ? moreNanos : 0;
    inFilesNanos += files != null && files.getPendingNanos() != null ? moreNanos : 0;
  }

  void writeTo(RankSample sample) {
    long stopped = Math.min(nanos, sample.getElapsedNanos());
    long leastUseful = sample.getElapsedNanos() - sample.getMpiNanos() - stopped;
    // Useful time never shrinks, so a stop that a polling loop books afterwards was inside MPI.
    inMpiNanos = Math.min(nanos, Math.max(inMpiNanos, usefulNanos - leastUseful));
    long inMpi = Math.min(inMpiNanos, Math.min(stopped, sample.getMpiNanos()));
    usefulNanos = Math.max(0, leastUseful + inMpi);
    sample.setStoppedNanos(stopped);
    sample.setStoppedInMpiNanos(inMpi);
    FileCounters files = sample.getOrdinaryIo();
    if (files != null) {
      files.setStoppedNanos(Math.min(inFilesNanos, stopped));
    }
  }
}
