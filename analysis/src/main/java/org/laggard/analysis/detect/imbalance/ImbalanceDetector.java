package org.laggard.analysis.detect.imbalance;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.laggard.analysis.detect.Detector;
import org.laggard.analysis.detect.Judge;
import org.laggard.analysis.detect.Memory;
import org.laggard.analysis.detect.Moment;
import org.laggard.analysis.detect.Votes;
import org.laggard.analysis.detect.lost.DebtBook;
import org.laggard.analysis.model.Suspicion;
import org.laggard.analysis.model.Threshold;
import org.laggard.analysis.peers.Member;
import org.laggard.schemas.FindingKind;

/**
 * The busiest ranks compute for longer than the typical rank that waits for them, steadily or in a
 * phase that recurs. Where fewer than half of the ranks wait, that stays a cost in the report.
 */
public final class ImbalanceDetector extends Detector {
  public static final Threshold RATIO = new Threshold("imbalance.ratio", 1.2, 1.01, 1000);
  public static final String ADVICE =
      "Spread the work more evenly in the application; no MPI setting cures this. If the busy"
          + " ranks change when the job runs on other hosts, look at placement instead: fuller nodes,"
          + " two ranks on the threads of one core (Slurm: --hint=nomultithread), or a slow host.";
  static final String ADVICE_ON_PARTS =
      "Give the busy part more of the job's ranks, and the part that waits for it fewer.";

  public ImbalanceDetector() {
    super(FindingKind.IMBALANCE, Course.HABIT, List.of(RATIO), Set.of(FindingKind.POLLING));
  }

  @Override
  protected Judge judge(Moment moment, Votes votes, Memory memory) {
    return new ImbalanceJudge(moment, votes, memory.as(DebtBook.class));
  }

  /** They are two things to change in the application, but the same lost time. */
  @Override
  protected Optional<Suspicion> leftOf(Suspicion polling, Suspicion imbalance) {
    return Optional.of(polling.withoutCost());
  }

  /** The same rule on a whole run's totals: the indices of the ranks to blame, the worst first. */
  public static List<Integer> culprits(double[] usefulSeconds) {
    double[] sorted = Arrays.stream(usefulSeconds).sorted().toArray();
    if (sorted.length < 2) {
      return List.of();
    }
    double median = sorted[(sorted.length - 1) / 2];
    return IntStream.range(0, sorted.length)
        .filter(i -> usefulSeconds[i] >= RATIO.defaultValue() * median && usefulSeconds[i] > 0)
        .filter(i -> Member.isAmongTheBusiest(usefulSeconds[i], sorted[sorted.length - 1]))
        .boxed()
        .sorted(Comparator.comparingDouble(i -> -usefulSeconds[i]))
        .toList();
  }
}
