package org.laggard.analysis.detect;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.measure.NodeInterval;
import org.laggard.analysis.model.Suspicion;
import org.laggard.analysis.model.Threshold;
import org.laggard.schemas.FindingKind;

/**
 * One kind of finding: what it measures on a node, how it judges a run, its limits, and which kinds
 * it explains. A detector holds nothing between calls but what it puts in its {@link Memory}.
 */
public abstract class Detector {
  /** When in a run its fault is to be expected. */
  public enum Course {
    /** Judged from the launch's events, with or without news of the ranks. */
    START_UP,
    /** Comes and goes. No baseline learns while it is open. */
    PASSING,
    /** Lasts as long as the job, so a short job is judged at its end by half its length. */
    HABIT
  }

  public final FindingKind kind;
  public final List<Threshold> thresholds;
  final Course course;

  /** The kinds that may merely follow from this one. They wait for it, and are dropped by it. */
  final Set<FindingKind> explains;

  protected Detector(
      FindingKind kind, Course course, List<Threshold> thresholds, Set<FindingKind> explains) {
    this.kind = kind;
    this.course = course;
    this.thresholds = thresholds;
    this.explains = explains;
  }

  /**
   * What its judge needs of one node beyond the shared signals, for {@link Moment#measured}. This
   * runs for every sample of the fleet, so keep it short, and the record small.
   */
  protected @Nullable SpecificRecord measure(NodeInterval node, Memory memory) {
    return null;
  }

  protected abstract Judge judge(Moment moment, Votes votes, Memory memory);

  /** What remains of such an effect beside this cause; nothing, if the cause accounts for it. */
  protected Optional<Suspicion> leftOf(Suspicion effect, Suspicion cause) {
    return Optional.empty();
  }
}
