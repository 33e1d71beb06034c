package org.laggard.bench.scoreboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.laggard.agent.support.Checkout;

/** Holds the detectors to their score on recorded real jobs. */
class RecordedJobsTest {
  @Test
  void theRecordingsKeepTheirScore() throws IOException {
    var trials = new ArrayList<Trial>();
    var accusations = new ArrayList<Accusation>();
    try (Stream<Path> files = Files.list(Checkout.path("bench/recordings"))) {
      for (Path file : files.filter(one -> one.toString().endsWith(".avro")).sorted().toList()) {
        Recording replayed = Recording.read(file).replay();
        trials.addAll(replayed.trials());
        accusations.addAll(replayed.accusations());
      }
    }
    var score = new Score(trials, accusations);
    String mistakes = String.join("\n", score.mistakes);
    assertThat(score.all.faults).isGreaterThanOrEqualTo(60);
    assertThat(score.all.precision()).as(mistakes).isGreaterThanOrEqualTo(0.98);
    assertThat(score.all.recall()).as(mistakes).isOne();
    assertThat(score.all.rightCulprit()).as(mistakes).isOne();
    assertThat(score.all.medianSeconds()).as(mistakes).isLessThanOrEqualTo(15);
    assertThat(score.criticalOnHealthyRuns).isZero();
  }
}
