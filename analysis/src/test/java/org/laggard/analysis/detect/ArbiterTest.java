package org.laggard.analysis.detect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.schemas.FindingKind.CPU_CONTENTION;
import static org.laggard.schemas.FindingKind.IMBALANCE;
import static org.laggard.schemas.FindingKind.POLLING;
import static org.laggard.schemas.FindingKind.SLOW_IO;
import static org.laggard.schemas.FindingKind.SLOW_LAUNCH;
import static org.laggard.schemas.FindingKind.SLOW_TRANSFER;
import static org.laggard.schemas.FindingKind.STALL;
import static org.laggard.schemas.FindingKind.STRAGGLER;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.laggard.analysis.model.Suspicion;
import org.laggard.analysis.run.Detectors;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Severity;

class ArbiterTest {
  private static Suspicion of(FindingKind kind, Integer... ranks) {
    return new Suspicion(kind, Severity.WARNING, List.of(), List.of(ranks), "", List.of(), "", 1.0);
  }

  private static List<Suspicion> decide(Suspicion... all) {
    var arbiter = new Arbiter();
    for (Suspicion cause : all) {
      Detectors.ALL.stream()
          .filter(detector -> detector.kind == cause.kind())
          .forEach(detector -> arbiter.add(detector, cause));
    }
    return Stream.of(all).flatMap(effect -> arbiter.leftOf(effect).stream()).toList();
  }

  private static List<FindingKind> kept(Suspicion... all) {
    return decide(all).stream().map(Suspicion::kind).toList();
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
  void evidenceAboutTheMachineIsNeverDropped() {
    assertThat(kept(of(STALL, 1), of(SLOW_TRANSFER).withSeverity(Severity.CRITICAL)))
        .containsExactly(STALL, SLOW_TRANSFER);
  }

  @Test
  void aLateRankExplainsACollectiveWriteThatWaitsForItAndNoOther() {
    assertThat(kept(of(STRAGGLER, 1), of(SLOW_IO))).containsExactly(STRAGGLER);
    assertThat(kept(of(STRAGGLER, 1), of(SLOW_IO).conclusive(true)))
        .containsExactly(STRAGGLER, SLOW_IO);
  }

  @Test
  void noTwoSuspicionsDropEachOther() {
    List<Suspicion> all =
        Detectors.ALL.stream()
            .flatMap(
                detector ->
                    Stream.of(of(detector.kind), of(detector.kind, 1), of(detector.kind, 1, 2)))
            .flatMap(suspicion -> Stream.of(suspicion, suspicion.conclusive(true)))
            .toList();

    assertThat(all)
        .allSatisfy(one -> assertThat(all).allMatch(other -> !decide(one, other).isEmpty()));
  }

  @Test
  void pollingForABusierRankIsCountedOnce() {
    assertThat(decide(of(IMBALANCE, 0), of(POLLING)))
        .extracting(Suspicion::coreHoursLost)
        .containsExactly(1.0, null);
  }
}
