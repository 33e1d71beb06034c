package org.laggard.bench.scoreboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.laggard.agent.support.Checkout;

/** Holds the detectors to their score on recorded real jobs. */
class RecordedJobsTest {
  @ParameterizedTest
  @CsvSource({
    "11, 61, 1, 1, 1",
    "22, 30, 0.79, 0.9, 1",
    "23, 74, 0.98, 1, 1",
    "31, 30, 0.93, 0.93, 1",
    "51, 74, 0.91, 1, 0.98",
    "81, 74, 0.98, 1, 1",
    "82, 30, 0.9, 0.9, 1"
  })
  void theRecordingsKeepTheirScore(
      int seed, int faults, double precision, double recall, double rightCulprit)
      throws IOException {
    var trials = new ArrayList<Trial>();
    var accusations = new ArrayList<Accusation>();
    try (Stream<Path> files = Files.list(Checkout.path("bench/recordings"))) {
      for (Path file :
          files.filter(one -> one.toString().endsWith(seed + ".avro")).sorted().toList()) {
        Recording replayed = Recording.read(file).replay();
        trials.addAll(replayed.trials());
        accusations.addAll(replayed.accusations());
      }
    }
    var score = new Score(trials, accusations);
    String mistakes = String.join("\n", score.mistakes);
    assertThat(score.all.faults).isEqualTo(faults);
    assertThat(score.all.precision()).as(mistakes).isGreaterThanOrEqualTo(precision);
    assertThat(score.all.recall()).as(mistakes).isGreaterThanOrEqualTo(recall);
    assertThat(score.all.rightCulprit()).as(mistakes).isGreaterThanOrEqualTo(rightCulprit);
    assertThat(score.all.medianSeconds()).as(mistakes).isLessThanOrEqualTo(15);
    assertThat(score.criticalOnHealthyRuns).isZero();
  }

  /** The recording lacks Quantum ESPRESSO's timers, whose first rank does work alone at times. */
  @Test
  void healthyApplicationsRaiseOnlyTheImbalanceThatTheyHave() throws IOException {
    Recording replayed = Recording.read(Checkout.path("bench/recordings/healthy86.avro")).replay();
    var score = new Score(replayed.trials(), replayed.accusations());

    assertThat(score.healthyRuns).isEqualTo(37);
    assertThat(score.criticalOnHealthyRuns).isZero();
    assertThat(score.mistakes)
        .hasSizeLessThanOrEqualTo(5)
        .allMatch(mistake -> mistake.matches(".*espresso.*false imbalance: .*[Rr]ank 0 .*"));
  }
}
