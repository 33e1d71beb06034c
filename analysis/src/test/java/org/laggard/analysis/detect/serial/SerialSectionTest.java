package org.laggard.analysis.detect.serial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.laggard.analysis.simulation.Verdicts.none;
import static org.laggard.analysis.simulation.Verdicts.only;
import static org.laggard.schemas.FindingKind.IMBALANCE;
import static org.laggard.schemas.FindingKind.SERIAL_SECTION;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.laggard.analysis.simulation.SimulatedJob;
import org.laggard.schemas.Finding;

class SerialSectionTest {
  private final SimulatedJob job = new SimulatedJob(2, 2);

  @ParameterizedTest
  @ValueSource(ints = {1, 10})
  void namesTheRankThatWorksAlone(int intervalSeconds) {
    job.intervalSeconds = intervalSeconds;

    for (int round = 0; round < 10; round++) {
      rankZeroAlone(4);
      job.run(2);
    }

    Finding finding = only(job, SERIAL_SECTION, 0);
    assertThat(finding.getEvidence().get(0).getValue()).isCloseTo(4 / 6.0, within(0.03));
    assertThat(finding.getCoreHoursLost() * 3600).isCloseTo(3 * 40, within(3.0));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 10})
  void staysQuietOnCheckpointsThatCostLittle(int intervalSeconds) {
    job.intervalSeconds = intervalSeconds;

    for (int round = 0; round < 10; round++) {
      job.run(17);
      rankZeroAlone(3);
    }

    none(job);
  }

  @Test
  void staysQuietOnTheReadingOfTheInput() {
    rankZeroAlone(30);

    job.run(200);

    none(job);
  }

  @Test
  void judgesASingleSectionWhenTheJobEnds() {
    job.run(30);
    rankZeroAlone(30);

    job.finish();

    assertThat(job.findings()).extracting(Finding::getKind).containsExactly(SERIAL_SECTION);
  }

  @Test
  void leavesLongStepsWithOneSlowRankToImbalance() {
    for (int round = 0; round < 10; round++) {
      job.all(rank -> rank.stuckIn = null);
      job.standStill(10);
      rankZeroAlone(10);
      job.run(1);
    }

    only(job, IMBALANCE, 0);
  }

  private void rankZeroAlone(int seconds) {
    job.all(rank -> rank.waitsInCollective("MPI_Barrier", 1));
    job.rank(0).stuckIn = null;
    job.standStill(seconds);
  }
}
