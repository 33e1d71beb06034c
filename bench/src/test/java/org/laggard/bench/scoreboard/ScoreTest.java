package org.laggard.bench.scoreboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.schemas.FindingKind.IMBALANCE;
import static org.laggard.schemas.FindingKind.STALL;
import static org.laggard.schemas.FindingKind.STRAGGLER;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.laggard.schemas.FindingKind;

class ScoreTest {
  /** Rank 2 is planted from 10 s to 40 s, in a job of 50 s. */
  private static Score score(FindingKind expected, Sighting... verdicts) {
    var trial =
        new Trial(
            "job",
            "title",
            List.of(),
            expected,
            List.of(2),
            List.of("n1"),
            10_000,
            40_000L,
            50_000,
            List.of(verdicts));
    return new Score(List.of(trial));
  }

  private static Sighting verdict(FindingKind kind, Set<Integer> ranks, int seen, int gone) {
    return new Sighting(kind, kind == STALL, ranks, Set.of("n1"), "", 1000L * seen, 1000L * gone);
  }

  @Test
  void aTimelyVerdictOnThePlantedRankHasNoMistake() {
    assertThat(score(STRAGGLER, verdict(STRAGGLER, Set.of(2), 21, 44)).mistakes).isEmpty();
  }

  @Test
  void aSecondFindingAboutTheSameFaultIsFalse() {
    Score score =
        score(
            STRAGGLER,
            verdict(STRAGGLER, Set.of(2), 21, 44),
            verdict(IMBALANCE, Set.of(2), 21, 44));
    assertThat(score.all.precision()).isEqualTo(0.5);
  }

  @Test
  void aFindingFromBeforeTheFaultDoesNotFindIt() {
    assertThat(score(STRAGGLER, verdict(STRAGGLER, Set.of(2), 9, 44)).all.recall()).isZero();
  }

  @Test
  void marksAVictimBlamedALateVerdictAndOneThatOnlyTheJobsEndResolved() {
    Score.Row row = score(STRAGGLER, verdict(STRAGGLER, Set.of(1, 2), 26, 51)).all;
    assertThat(row.recall()).isEqualTo(1);
    assertThat(row.rightCulprit()).isZero();
    assertThat(row.inTime()).isZero();
    assertThat(row.resolved).isZero();
  }

  @Test
  void countsAPageOnAHealthyRun() {
    assertThat(score(null, verdict(STALL, Set.of(2), 21, 44)).criticalOnHealthyRuns).isEqualTo(1);
  }
}
