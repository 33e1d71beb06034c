package org.laggard.analysis.detect;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.measure.NodeInterval;
import org.laggard.analysis.model.RunView;
import org.laggard.analysis.model.Suspicion;
import org.laggard.analysis.model.Threshold;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Lesson;

/**
 * One kind of finding: what it measures on a node, how it judges a run, its limits, and which kinds
 * it explains. A detector holds nothing between calls but what it puts in its {@link Memory}.
 */
public interface Detector {
  /** When in a run its fault is to be expected. */
  enum Course {
    /** Judged from the launch's events, with or without news of the ranks. */
    START_UP,
    /** Comes and goes. No baseline learns while it is open. */
    PASSING,
    /** Lasts as long as the job, so a short job is judged at its end by half its length. */
    HABIT
  }

  FindingKind kind();

  default Course course() {
    return Course.PASSING;
  }

  List<Threshold> thresholds();

  /**
   * What its judge needs of one node beyond the shared signals, for {@link Moment#measured}. This
   * runs for every sample of the fleet, so keep it short, and the record small.
   */
  default @Nullable SpecificRecord measure(NodeInterval node, Memory memory) {
    return null;
  }

  Judge judge(Moment moment, Votes votes, Memory memory);

  /** The kinds that may merely follow from this one. They wait for it, and are dropped by it. */
  default Set<FindingKind> explains() {
    return Set.of();
  }

  /** What remains of such an effect beside this cause; nothing, if the cause accounts for it. */
  default Optional<Suspicion> leftOf(Suspicion effect, Suspicion cause) {
    return Optional.empty();
  }

  /** What later runs are compared with, once this one has finished. */
  default List<Lesson> lessons(RunView run, Memory memory) {
    return List.of();
  }
}
