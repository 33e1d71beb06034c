package org.laggard.analysis.detect;

import static org.laggard.schemas.FindingKind.CPU_CONTENTION;
import static org.laggard.schemas.FindingKind.IMBALANCE;
import static org.laggard.schemas.FindingKind.POLLING;

import java.util.Collections;
import java.util.List;
import org.laggard.analysis.run.Suspicion;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Severity;

/** Makes one fault one finding: a cause stands, and what merely follows from it is dropped. */
public final class Arbiter {
  private Arbiter() {}

  public static List<Suspicion> decide(List<Suspicion> all) {
    List<Suspicion> kept =
        all.stream()
            .filter(effect -> all.stream().noneMatch(cause -> explains(cause, effect)))
            .toList();
    boolean uneven = kept.stream().anyMatch(suspicion -> suspicion.kind() == IMBALANCE);
    return kept.stream()
        .map(
            suspicion -> uneven && suspicion.kind() == POLLING ? withoutCost(suspicion) : suspicion)
        .toList();
  }

  private static boolean explains(Suspicion cause, Suspicion effect) {
    FindingKind kind = effect.kind();
    return switch (cause.kind()) {
      case STALL -> kind != FindingKind.STALL && RunWatch.KINDS.contains(kind) && isNoProof(effect);
      case STRAGGLER ->
          kind == IMBALANCE
              || kind == POLLING
              || (kind == FindingKind.SLOW_TRANSFER && isNoProof(effect));
      case SLOW_IO -> kind == IMBALANCE || kind == POLLING || kind == FindingKind.SLOW_TRANSFER;
      case SLOW_TRANSFER -> kind == IMBALANCE || kind == POLLING;
      // Stragglers and imbalance are measured net of the wait for a core, so one that remains among
      // many delayed ranks is a second fault.
      case CPU_CONTENTION ->
          switch (kind) {
            case STRAGGLER, IMBALANCE -> isAboutTheSameRanks(cause, effect);
            case SLOW_TRANSFER -> effect.hosts().isEmpty();
            case POLLING -> cause.ranks().size() == 1;
            default -> false;
          };
      // Pollers keep the cores that they share.
      case POLLING -> kind == CPU_CONTENTION && effect.ranks().size() > 1;
      default -> false;
    };
  }

  private static boolean isNoProof(Suspicion suspicion) {
    return suspicion.severity() != Severity.CRITICAL;
  }

  private static boolean isAboutTheSameRanks(Suspicion crowded, Suspicion slow) {
    return !Collections.disjoint(crowded.ranks(), slow.ranks())
        && crowded.ranks().size() <= slow.ranks().size();
  }

  /** Polling for a busier rank is the same lost time that the imbalance already counts. */
  private static Suspicion withoutCost(Suspicion polling) {
    return new Suspicion(
        polling.kind(),
        polling.severity(),
        polling.hosts(),
        polling.ranks(),
        polling.summary(),
        polling.evidence(),
        polling.advice(),
        null);
  }
}
