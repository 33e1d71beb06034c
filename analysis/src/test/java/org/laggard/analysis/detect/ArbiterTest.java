package org.laggard.analysis.detect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.schemas.FindingKind.CPU_CONTENTION;
import static org.laggard.schemas.FindingKind.IMBALANCE;
import static org.laggard.schemas.FindingKind.POLLING;
import static org.laggard.schemas.FindingKind.SLOW_LAUNCH;
import static org.laggard.schemas.FindingKind.STALL;
import static org.laggard.schemas.FindingKind.STRAGGLER;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.laggard.analysis.run.Suspicion;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Severity;

class ArbiterTest {
  private static Suspicion of(FindingKind kind, Integer... ranks) {
    return new Suspicion(kind, Severity.WARNING, List.of(), List.of(ranks), "", List.of(), "", 1.0);
  }

  private static List<FindingKind> kept(Suspicion... all) {
    return Arbiter.decide(List.of(all)).stream().map(Suspicion::kind).toList();
  }

  @Test
  void aStallDropsWhatWasSaidOfTheRunningJobButNotOfItsLaunch() {
    assertThat(kept(of(STRAGGLER, 1), of(STALL, 1), of(SLOW_LAUNCH)))
        .containsExactly(STALL, SLOW_LAUNCH);
  }

  @Test
  void contentionExplainsOnlyTheRanksThatItDelays() {
    assertThat(kept(of(CPU_CONTENTION, 1), of(STRAGGLER, 1))).containsExactly(CPU_CONTENTION);
    assertThat(kept(of(CPU_CONTENTION, 1), of(STRAGGLER, 2)))
        .containsExactly(CPU_CONTENTION, STRAGGLER);
  }

  @Test
  void pollersThatShareCoresAreOneFinding() {
    assertThat(kept(of(CPU_CONTENTION, 0, 1, 2, 3), of(POLLING))).containsExactly(POLLING);
    assertThat(kept(of(CPU_CONTENTION, 3), of(POLLING))).containsExactly(CPU_CONTENTION);
  }

  @Test
  void pollingForABusierRankIsCountedOnce() {
    assertThat(Arbiter.decide(List.of(of(IMBALANCE, 0), of(POLLING))))
        .extracting(Suspicion::coreHoursLost)
        .containsExactly(1.0, null);
  }
}
