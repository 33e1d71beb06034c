package org.laggard.analysis.detect.straggler;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.laggard.analysis.detect.Detector;
import org.laggard.analysis.detect.Judge;
import org.laggard.analysis.detect.Memory;
import org.laggard.analysis.detect.Moment;
import org.laggard.analysis.detect.Votes;
import org.laggard.analysis.model.Suspicion;
import org.laggard.analysis.model.Threshold;
import org.laggard.schemas.FindingKind;

/**
 * A straggler sets the pace, and from one step on has been slower than its peers, while they are as
 * they were. A rank that was slow from its first step, or became so little by little, is left to
 * {@code imbalance}.
 */
public final class StragglerDetector extends Detector {
  public static final Threshold RATIO = new Threshold("straggler.ratio", 1.2, 1.01, 1000);

  public StragglerDetector() {
    super(
        FindingKind.STRAGGLER,
        Course.PASSING,
        List.of(RATIO),
        Set.of(
            FindingKind.IMBALANCE,
            FindingKind.SERIAL_SECTION,
            FindingKind.POLLING,
            FindingKind.SLOW_TRANSFER,
            FindingKind.SLOW_IO));
  }

  @Override
  protected Judge judge(Moment moment, Votes votes, Memory memory) {
    return new StragglerJudge(moment, votes, memory.as(StragglerMemory.class));
  }

  /** A rank that is late to a collective write holds the others in it, but slows no other write. */
  @Override
  protected Optional<Suspicion> leftOf(Suspicion effect, Suspicion cause) {
    return Optional.of(effect).filter(io -> io.kind() == FindingKind.SLOW_IO && io.conclusive());
  }
}
