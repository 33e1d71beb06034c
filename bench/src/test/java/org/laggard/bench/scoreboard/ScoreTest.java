package org.laggard.bench.scoreboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.schemas.FindingKind.IMBALANCE;
import static org.laggard.schemas.FindingKind.SERIAL_SECTION;
import static org.laggard.schemas.FindingKind.SLOW_INIT;
import static org.laggard.schemas.FindingKind.STALL;
import static org.laggard.schemas.FindingKind.STRAGGLER;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.laggard.schemas.FindingKind;

class ScoreTest {
  private static final List<String> JOBS = List.of("s1-001", "s1-002", "s1-003");
  private static final Accusation ACCUSED = new Accusation("n1", Set.copyOf(JOBS), 22_000);

  /** Rank 2 on n1 is planted from 10 s to 40 s, in a job of 50 s. */
  private static Trial trial(
      String job, FindingKind expected, boolean onBadNode, Timers timers, Sighting... verdicts) {
    return new Trial(
        job,
        "title, real",
        List.of(),
        expected,
        List.of(2),
        expected == null ? List.of() : List.of("n1"),
        null,
        onBadNode,
        10_000,
        40_000L,
        50_000,
        timers,
        List.of(verdicts),
        null);
  }

  private static Score score(FindingKind expected, Sighting... verdicts) {
    return score(expected, null, verdicts);
  }

  private static Score score(FindingKind expected, Timers timers, Sighting[] verdicts) {
    return new Score(List.of(trial("job", expected, false, timers, verdicts)), List.of());
  }

  private static int falseFindings(FindingKind expected, Timers timers, FindingKind said) {
    return score(expected, timers, new Sighting[] {verdict(said, Set.of(2), 21, 44)})
        .all
        .falseFindings;
  }

  private static Score ofThreeJobs(FindingKind planted, boolean onBadNode, Accusation... said) {
    return new Score(
        JOBS.stream()
            .map(
                job ->
                    trial(
                        job,
                        planted,
                        onBadNode,
                        null,
                        planted == null
                            ? new Sighting[0]
                            : new Sighting[] {verdict(planted, Set.of(2), 21, 44)}))
            .toList(),
        List.of(said));
  }

  private static Score ofSteadyImbalance(String words, Sighting verdict) {
    var trial =
        new Trial(
            "job",
            "title",
            List.of(),
            IMBALANCE,
            List.of(2),
            List.of("n1"),
            words,
            false,
            0,
            null,
            50_000,
            null,
            List.of(verdict),
            new Ending(0.5, null, "Change -npme."));
    return new Score(List.of(trial), List.of());
  }

  private static Sighting verdict(FindingKind kind, Set<Integer> ranks, int seen, int gone) {
    return new Sighting(
        kind, kind == STALL, ranks, Set.of("n1"), "", 1000L * seen, 1000L * gone, null, 0, false);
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

  @Test
  void aFindingThatNobodyPlantedIsFalseUnlessTheTimersBearItOut() {
    assertThat(falseFindings(null, null, SLOW_INIT)).isOne();
    assertThat(falseFindings(null, null, IMBALANCE)).isOne();
    assertThat(falseFindings(null, new Timers(0.97, 0.3, null), IMBALANCE)).isOne();
    assertThat(falseFindings(null, new Timers(0.8, 0.1, null), SERIAL_SECTION)).isOne();
    assertThat(falseFindings(STRAGGLER, new Timers(0.8, 0.1, null), IMBALANCE)).isOne();
    assertThat(falseFindings(null, new Timers(0.8, 0.1, null), IMBALANCE)).isZero();
    assertThat(falseFindings(null, new Timers(null, null, 0.05), IMBALANCE)).isOne();
    assertThat(falseFindings(null, new Timers(null, null, 0.1), IMBALANCE)).isZero();
    assertThat(falseFindings(null, new Timers(0.97, 0.3, null), SERIAL_SECTION)).isZero();
  }

  @Test
  void aBadNodeIsFoundMissedEarnedOrFalse() {
    assertThat(ofThreeJobs(STRAGGLER, true, ACCUSED).all.found()).isEqualTo(4);
    assertThat(ofThreeJobs(STRAGGLER, true).all.recall()).isEqualTo(0.75);
    Score earned = ofThreeJobs(STRAGGLER, false, ACCUSED);
    assertThat(earned.mistakes).isEmpty();
    assertThat(earned.all.found()).isEqualTo(3);
    assertThat(ofThreeJobs(null, false, ACCUSED).all.falseFindings).isOne();
  }

  @Test
  void aSteadyImbalanceMustStayOpenAndHaveItsWords() {
    assertThat(ofSteadyImbalance("-npme", verdict(IMBALANCE, Set.of(2), 12, 50)).misjudged)
        .isEmpty();
    assertThat(ofSteadyImbalance("-npme", verdict(IMBALANCE, Set.of(2), 12, 30)).misjudged)
        .hasSize(1);
    assertThat(ofSteadyImbalance("-ntomp", verdict(IMBALANCE, Set.of(2), 12, 50)).misjudged)
        .hasSize(1);
  }

  @Test
  void aMissedSlowRankCountsAsNeverNamed() {
    var trials = new ArrayList<Trial>();
    for (int seconds = 1; seconds <= 9; seconds++) {
      trials.add(
          trial("found", STRAGGLER, false, null, verdict(STRAGGLER, Set.of(2), 10 + seconds, 44)));
    }
    trials.add(trial("missed", STRAGGLER, false, null));
    assertThat(Summary.of(trials)).contains("median 5.0 s, 90th percentile 9.0 s");
    trials.add(trial("missed too", STRAGGLER, false, null));
    assertThat(Summary.of(trials)).contains("median 6.0 s, 90th percentile never");
  }
}
