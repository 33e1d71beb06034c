package org.laggard.analysis.model;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Severity;

/**
 * What a detector has confirmed and sees now. It is an open finding for as long as the arbiter lets
 * it through. While a finding is open, its id stays though its culprits grow or shrink.
 *
 * @param hosts culprits only, the worst first
 * @param ranks culprits only, the worst first
 * @param coreHoursLost by this fault since it began, or null where that is unknown
 * @param againstHosts the hosts' own evidence shows the fault, or the application cannot account
 *     for it
 * @param conclusive ranks that merely wait for each other, or for a core, would not show this
 */
public record Suspicion(
    FindingKind kind,
    Severity severity,
    List<String> hosts,
    List<Integer> ranks,
    String summary,
    List<Evidence> evidence,
    String advice,
    @Nullable Double coreHoursLost,
    boolean againstHosts,
    boolean conclusive,
    List<String> switches) {

  /** A fault that the application can account for. */
  public Suspicion(
      FindingKind kind,
      Severity severity,
      List<String> hosts,
      List<Integer> ranks,
      String summary,
      List<Evidence> evidence,
      String advice,
      @Nullable Double coreHoursLost) {
    this(
        kind,
        severity,
        hosts,
        ranks,
        summary,
        evidence,
        advice,
        coreHoursLost,
        false,
        false,
        List.of());
  }

  public Suspicion againstHosts(boolean against) {
    return new Suspicion(
        kind,
        severity,
        hosts,
        ranks,
        summary,
        evidence,
        advice,
        coreHoursLost,
        against,
        conclusive,
        switches);
  }

  public Suspicion conclusive(boolean shown) {
    return new Suspicion(
        kind,
        severity,
        hosts,
        ranks,
        summary,
        evidence,
        advice,
        coreHoursLost,
        againstHosts,
        shown,
        switches);
  }

  public Suspicion withSeverity(Severity changed) {
    return new Suspicion(
        kind,
        changed,
        hosts,
        ranks,
        summary,
        evidence,
        advice,
        coreHoursLost,
        againstHosts,
        conclusive,
        switches);
  }

  public Suspicion atSwitches(List<String> named) {
    return new Suspicion(
        kind,
        severity,
        hosts,
        ranks,
        summary,
        evidence,
        advice,
        coreHoursLost,
        againstHosts,
        conclusive,
        named);
  }

  public Suspicion withoutCost() {
    return new Suspicion(
        kind,
        severity,
        hosts,
        ranks,
        summary,
        evidence,
        advice,
        null,
        againstHosts,
        conclusive,
        switches);
  }
}
