package org.laggard.bench.scoreboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.laggard.bench.support.Checkout;

/** Holds the detectors to their score on recorded real jobs. */
class RecordedJobsTest {
  private static final List<Recording> RECORDINGS = new ArrayList<>();

  @BeforeAll
  static void read() throws IOException {
    try (Stream<Path> files = Files.list(Checkout.path("bench/recordings"))) {
      for (Path file : files.sorted().toList()) {
        RECORDINGS.add(Recording.read(file));
      }
    }
  }

  private static Score replay(int intervalSeconds) {
    return new Score(
        RECORDINGS.stream()
            .flatMap(recording -> recording.replay(intervalSeconds).stream())
            .toList());
  }

  @Test
  void atOneSecond() {
    Score score = replay(1);
    String mistakes = String.join("\n", score.mistakes);
    assertThat(score.all.faults).isGreaterThanOrEqualTo(30);
    assertThat(score.healthyRuns).isGreaterThanOrEqualTo(30);
    assertThat(score.all.precision()).as(mistakes).isGreaterThanOrEqualTo(0.95);
    assertThat(score.all.recall()).as(mistakes).isGreaterThanOrEqualTo(0.95);
    assertThat(score.all.rightCulprit()).as(mistakes).isGreaterThanOrEqualTo(0.95);
    assertThat(score.all.inTime()).as(mistakes).isGreaterThanOrEqualTo(0.9);
    assertThat(score.criticalOnHealthyRuns).isZero();
  }

  @Test
  void atTheFleetInterval() {
    Score score = replay(10);
    String mistakes = String.join("\n", score.mistakes);
    assertThat(score.all.precision()).as(mistakes).isGreaterThanOrEqualTo(0.85);
    assertThat(score.all.recall()).as(mistakes).isGreaterThanOrEqualTo(0.80);
    assertThat(score.criticalOnHealthyRuns).isZero();
  }
}
