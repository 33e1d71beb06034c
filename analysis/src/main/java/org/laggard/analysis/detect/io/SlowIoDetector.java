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
 * MPI-IO of one size moves fewer bytes a second than it did, in this run or in earlier ones. A
 * write ends with its slowest rank, so that rank's time is the one that counts, however uneven the
 * rest.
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
            FindingKind.IMBALANCE,
            FindingKind.POLLING,
            FindingKind.SLOW_TRANSFER,
            FindingKind.CPU_CONTENTION));
  }

  @Override
  protected @Nullable FileSpell measure(NodeInterval node, Memory memory) {
    boolean usesFiles = node.ranks().stream().anyMatch(rank -> rank.sample.getFileOperations() > 0);
    return usesFiles && !node.isFirst()
        ? FileMeter.measure(node, memory.as(FileMeterMemory.class))
        : null;
  }

  @Override
  protected Judge judge(Moment moment, Votes votes, Memory memory) {
    return new SlowIoJudge(moment, votes, memory.as(SlowIoMemory.class));
  }

  /** Ranks that spin while they wait for a file may crowd each other. */
  @Override
  protected Optional<Suspicion> leftOf(Suspicion effect, Suspicion cause) {
    return Optional.of(effect)
        .filter(crowded -> crowded.kind() == FindingKind.CPU_CONTENTION && crowded.conclusive());
  }
}
