package org.laggard.analysis.detect;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.laggard.analysis.model.Suspicion;
import org.laggard.schemas.Severity;

/**
 * Makes one fault one finding: a cause stands, and what merely follows from it is dropped. What is
 * critical rests on evidence about the machine, and always stands.
 */
final class Arbiter {
  private record Cause(Detector detector, Function<Suspicion, Optional<Suspicion>> leftOf) {}

  private final List<Cause> causes = new ArrayList<>();

  void add(Detector detector, Suspicion cause) {
    causes.add(new Cause(detector, effect -> detector.leftOf(effect, cause)));
  }

  /** A finding that is held as it was accounts for every kind that its detector explains. */
  void addHeld(Detector detector) {
    causes.add(new Cause(detector, effect -> Optional.empty()));
  }

  Optional<Suspicion> leftOf(Suspicion effect) {
    Optional<Suspicion> left = Optional.of(effect);
    for (Cause cause : causes) {
      if (effect.severity() != Severity.CRITICAL
          && cause.detector().explains.contains(effect.kind())) {
        left = left.flatMap(cause.leftOf());
      }
    }
    return left;
  }

  boolean accountsFor(Suspicion effect) {
    return leftOf(effect).isEmpty();
  }
}
