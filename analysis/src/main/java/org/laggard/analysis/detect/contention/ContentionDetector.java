package org.laggard.analysis.detect.contention;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.laggard.analysis.detect.Detector;
import org.laggard.analysis.detect.Judge;
import org.laggard.analysis.detect.Memory;
import org.laggard.analysis.detect.Moment;
import org.laggard.analysis.detect.Votes;
import org.laggard.analysis.measure.NodeMeter;
import org.laggard.analysis.model.Suspicion;
import org.laggard.schemas.FindingKind;

/**
 * Ranks wait for a core, by the kernel's own count. It is no finding while they are only spinning
 * for a rank that has its core, for a slow link or file, or in a job that stands still.
 */
public final class ContentionDetector extends Detector {
  public ContentionDetector() {
    super(
        FindingKind.CPU_CONTENTION,
        Course.PASSING,
        List.of(NodeMeter.CROWDED_SHARE),
        Set.of(
            FindingKind.STRAGGLER,
            FindingKind.IMBALANCE,
            FindingKind.SLOW_TRANSFER,
            FindingKind.POLLING));
  }

  @Override
  protected Judge judge(Moment moment, Votes votes, Memory memory) {
    return new ContentionJudge(moment, votes, memory.as(ContentionMemory.class));
  }

  @Override
  protected Optional<Suspicion> leftOf(Suspicion effect, Suspicion cause) {
    boolean follows =
        switch (effect.kind()) {
          case SLOW_TRANSFER ->
              effect.hosts().isEmpty() && (cause.conclusive() || !effect.conclusive());
          case POLLING -> cause.ranks().size() == 1;
          // Slow ranks are measured net of the wait for a core, so one that remains among many
          // delayed ranks is a second fault.
          default ->
              !Collections.disjoint(cause.ranks(), effect.ranks())
                  && cause.ranks().size() <= effect.ranks().size();
        };
    return follows ? Optional.empty() : Optional.of(effect);
  }
}
