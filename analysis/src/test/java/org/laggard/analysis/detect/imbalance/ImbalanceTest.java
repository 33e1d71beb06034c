package org.laggard.analysis.detect.imbalance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.analysis.simulation.Verdicts.none;
import static org.laggard.analysis.simulation.Verdicts.only;
import static org.laggard.schemas.FindingKind.IMBALANCE;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.laggard.analysis.config.SettingsFile;
import org.laggard.analysis.simulation.SimulatedJob;
import org.laggard.schemas.Finding;
import org.laggard.schemas.Severity;

class ImbalanceTest {
  private final SimulatedJob job = new SimulatedJob(2, 2);

  @Test
  void callsItImbalanceWhenTheRankWasBusierFromTheStart() {
    job.rank(1).workSeconds *= 1.3;
    job.rank(3).workSeconds *= 2;
    job.run(13);
    assertThat(only(job, IMBALANCE, 3).getSeverity()).isEqualTo(Severity.WARNING);
  }

  @Test
  void judgesAShortJobAtItsEnd() {
    job.rank(3).workSeconds *= 2;
    job.run(7);
    job.finish();
    assertThat(job.findings()).extracting(Finding::getKind).containsExactly(IMBALANCE);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 4})
  void staysQuietOnAnIdleMaster(int ranks) {
    var farm = new SimulatedJob(1, ranks);
    farm.rank(0).workSeconds = 0.0001;
    farm.run(30);
    none(farm);
  }

  @Test
  void followsTheSitesThreshold() {
    var lenient = new SimulatedJob(2, 2, SettingsFile.parse("application.app.imbalance.ratio = 3"));
    lenient.rank(3).workSeconds *= 2;
    lenient.run(30);
    none(lenient);
  }

  @Test
  void appliesTheImbalanceRuleToTotals() {
    assertThat(ImbalanceDetector.culprits(new double[] {10, 19, 10, 20, 13})).containsExactly(3, 1);
    assertThat(ImbalanceDetector.culprits(new double[] {0, 10, 10, 10.5})).isEmpty();
  }
}
