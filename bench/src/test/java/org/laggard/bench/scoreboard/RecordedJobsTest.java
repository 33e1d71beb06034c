package org.laggard.bench.scoreboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.laggard.agent.support.Checkout;

/** Holds the detectors to their score on recorded real jobs. */
class RecordedJobsTest {
  private static Recording brief;
  private static Recording lingering;

  @BeforeAll
  static void read() throws IOException {
    brief = Recording.read(Checkout.path("bench/recordings/brief-303.avro"));
    lingering = Recording.read(Checkout.path("bench/recordings/lingering-304.avro"));
  }

  @Test
  void atOneSecond() {
    Score score =
        new Score(Stream.concat(brief.replay(1).stream(), lingering.replay(1).stream()).toList());
    String mistakes = String.join("\n", score.mistakes);
    assertThat(score.all.faults).isEqualTo(70);
    assertThat(score.healthyRuns).isEqualTo(68);
    assertThat(score.all.precision()).as(mistakes).isGreaterThanOrEqualTo(0.98);
    assertThat(score.all.recall()).as(mistakes).isOne();
    assertThat(score.all.rightCulprit()).as(mistakes).isOne();
    assertThat(score.all.inTime()).as(mistakes).isGreaterThanOrEqualTo(0.9);
    assertThat(score.criticalOnHealthyRuns).isZero();
  }

  @Test
  void atTheFleetInterval() {
    Score score = new Score(lingering.replay(10));
    String mistakes = String.join("\n", score.mistakes);
    assertThat(score.all.faults).isEqualTo(33);
    assertThat(score.all.precision()).as(mistakes).isGreaterThanOrEqualTo(0.89);
    assertThat(score.all.recall()).as(mistakes).isOne();
    assertThat(score.all.rightCulprit()).as(mistakes).isOne();
    assertThat(score.criticalOnHealthyRuns).isZero();
  }
}
