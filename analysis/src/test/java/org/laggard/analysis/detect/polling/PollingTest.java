package org.laggard.analysis.detect.polling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.analysis.simulation.Verdicts.none;
import static org.laggard.analysis.simulation.Verdicts.only;
import static org.laggard.schemas.FindingKind.POLLING;
import static org.laggard.schemas.FindingKind.STRAGGLER;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.laggard.analysis.simulation.SimulatedJob;
import org.laggard.schemas.Completion;

class PollingTest {
  private final SimulatedJob job = new SimulatedJob(4, 1);

  @BeforeEach
  void runHealthily() {
    job.run(10);
  }

  @Test
  void tellsAPollingJobWhatPollingAddsToEachMessage() {
    job.all(rank -> rank.workSeconds = 0.001);
    job.noise = 0;
    job.bytes = 16_384;
    job.transferSeconds = 0.012;
    job.run(10);
    job.completion = Completion.POLL;
    job.transferSeconds = 0.020;
    job.run(12);
    assertThat(only(job, POLLING).getSummary()).contains("takes 20 ms", "(67%) more");
  }

  @Test
  void staysQuietOnTestsBetweenTinyPiecesOfWork() {
    job.all(rank -> rank.workSeconds = 0.0003);
    job.completion = Completion.POLL;
    job.transferSeconds = 0.001;
    job.run(30);
    none(job);
  }

  @Test
  void doesNotReportTheVictimsOfAStragglerForPolling() {
    job.completion = Completion.POLL;
    job.run(10);
    job.rank(1).workSeconds *= 3;
    job.run(40);
    only(job, STRAGGLER, 1);
  }
}
