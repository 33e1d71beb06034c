package org.laggard.analysis.detect.io;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.detect.Detector;
import org.laggard.analysis.detect.Judge;
import org.laggard.analysis.detect.Memory;
import org.laggard.analysis.detect.Moment;
import org.laggard.analysis.detect.Votes;
import org.laggard.analysis.measure.NodeInterval;
import org.laggard.analysis.model.Suspicion;
import org.laggard.analysis.model.Threshold;
import org.laggard.schemas.FindingKind;

/**
 * Files are slower than they were, in this run or in earlier ones, or for a few ranks than for the
 * rest. A write ends with its slowest rank, so that rank's time is the one that counts. Storage
 * that is slow for all ranks from an application's first run has nothing to be compared with.
 */
public final class SlowIoDetector extends Detector {
  static final Threshold RATIO = new Threshold("slow_io.ratio", 2, 1.1, 1e6);
  static final Threshold SHARE = new Threshold("slow_io.share", 0.1, 0.001, 1);

  public SlowIoDetector() {
    super(
        FindingKind.SLOW_IO,
        Course.PASSING,
        List.of(RATIO, SHARE),
        Set.of(
            FindingKind.STRAGGLER,
            FindingKind.SERIAL_SECTION,
            FindingKind.IMBALANCE,
            FindingKind.POLLING,
            FindingKind.SLOW_TRANSFER,
            FindingKind.CPU_CONTENTION));
  }

  @Override
  protected @Nullable FileSignal measure(NodeInterval node, Memory memory) {
    boolean mpiIo = node.ranks().stream().anyMatch(rank -> rank.sample.getFileOperations() > 0);
    boolean ordinary = node.ranks().stream().anyMatch(rank -> rank.sample.getOrdinaryIo() != null);
    if (!mpiIo && !ordinary) {
      return null;
    }
    FileMeterMemory totals = memory.as(FileMeterMemory.class);
    return new FileSignal(
        mpiIo && !node.isFirst() ? FileMeter.measure(node, totals) : null,
        ordinary ? OrdinaryMeter.measure(node, totals) : List.of(),
        OrdinaryMeter.pendingSeconds(node));
  }

  @Override
  protected Judge judge(Moment moment, Votes votes, Memory memory) {
    return new SlowIoJudge(moment, votes, memory.as(SlowIoMemory.class));
  }

  /**
   * Ranks that spin while they wait for a file may crowd each other. Ordinary I/O is time outside
   * MPI, so a rank that waits for its files also seems to compute for longer.
   */
  @Override
  protected Optional<Suspicion> leftOf(Suspicion effect, Suspicion cause) {
    boolean stands =
        switch (effect.kind()) {
          case CPU_CONTENTION -> effect.conclusive();
          case STRAGGLER, SERIAL_SECTION ->
              !cause.conclusive()
                  || cause.ranks().isEmpty()
                  || !cause.ranks().containsAll(effect.ranks());
          default -> false;
        };
    return stands ? Optional.of(effect) : Optional.empty();
  }
}
