package org.laggard.analysis.detect.polling;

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
 * Loops of failed polls take a large share of all ranks' time, while the job makes progress. It is
 * the application's habit, so no rank is blamed. Where this run or an earlier one also waited for
 * messages of the same size, the finding says what polling adds to each.
 */
public final class PollingDetector extends Detector {
  public static final Threshold SHARE = new Threshold("polling.share", 0.3, 0.01, 1);
  public static final String ADVICE =
      "Replace the loop of MPI_Test or MPI_Iprobe by MPI_Wait, MPI_Waitany or MPI_Probe. If it"
          + " must stay, do useful work or sleep between tests, so that it frees the core.";

  public PollingDetector() {
    super(FindingKind.POLLING, Course.HABIT, List.of(SHARE), Set.of(FindingKind.CPU_CONTENTION));
  }

  @Override
  protected Judge judge(Moment moment, Votes votes, Memory memory) {
    return new PollingJudge(moment, votes, memory.as(PollingMemory.class));
  }

  /** Pollers keep the cores that they share. */
  @Override
  protected Optional<Suspicion> leftOf(Suspicion contention, Suspicion polling) {
    return Optional.of(contention).filter(delayed -> delayed.ranks().size() <= 1);
  }
}
