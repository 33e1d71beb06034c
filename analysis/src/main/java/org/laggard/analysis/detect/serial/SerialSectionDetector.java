package org.laggard.analysis.detect.serial;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.laggard.analysis.detect.Detector;
import org.laggard.analysis.detect.Judge;
import org.laggard.analysis.detect.Memory;
import org.laggard.analysis.detect.Moment;
import org.laggard.analysis.detect.Votes;
import org.laggard.analysis.detect.lost.DebtBook;
import org.laggard.analysis.model.Suspicion;
import org.laggard.analysis.model.Threshold;
import org.laggard.schemas.FindingKind;

/**
 * One rank works for seconds on end while all the others wait and nothing moves. Shorter turns
 * cannot be told from uneven work, and are left to {@code imbalance}.
 */
public final class SerialSectionDetector extends Detector {
  static final Threshold SHARE = new Threshold("serial_section.share", 0.2, 0.01, 1);

  public SerialSectionDetector() {
    super(
        FindingKind.SERIAL_SECTION,
        Course.HABIT,
        List.of(SHARE),
        Set.of(FindingKind.IMBALANCE, FindingKind.POLLING));
  }

  @Override
  protected Judge judge(Moment moment, Votes votes, Memory memory) {
    return new SerialSectionJudge(moment, votes, memory.as(DebtBook.class));
  }

  @Override
  protected Optional<Suspicion> leftOf(Suspicion effect, Suspicion cause) {
    return Optional.of(effect).filter(other -> !cause.ranks().containsAll(other.ranks()));
  }
}
