package org.laggard.analysis.detect.imbalance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.analysis.simulation.Verdicts.none;
import static org.laggard.analysis.simulation.Verdicts.only;
import static org.laggard.schemas.FindingKind.IMBALANCE;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.laggard.analysis.config.SettingsFile;
import org.laggard.analysis.simulation.SimulatedJob;
import org.laggard.schemas.Crew;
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
  void endsWhenTheRanksHaveWaitedForEachOtherAlike() {
    var pair = new SimulatedJob(1, 2);
    pair.rank(0).workSeconds *= 1.5;
    pair.run(20);
    only(pair, IMBALANCE, 0);

    for (int turn = 0; turn < 15; turn++) {
      pair.rank(turn % 2).workSeconds /= 1.5;
      pair.rank(1 - turn % 2).workSeconds *= 1.5;
      pair.run(turn % 2 == 0 ? 5 : 3);
    }
    assertThat(pair.open()).isEmpty();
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
    farm.crews = List.of(new Crew(List.of(), List.of()));
    farm.rank(0).workSeconds = 0.0001;
    farm.run(30);
    none(farm);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 10})
  void findsItInAPhaseThatRecurs(int intervalSeconds) {
    job.intervalSeconds = intervalSeconds;

    for (int round = 0; round < 10; round++) {
      job.run(5);
      job.rank(1).workSeconds *= 3;
      job.run(4);
      job.rank(1).workSeconds /= 3;
    }

    assertThat(only(job, IMBALANCE, 1).getSummary())
        .contains("45% of the job, rank 1", "ranks for 33%", "those 30%");
  }

  @Test
  void takesALongSlowdownThatKeepsComingBackForAPhase() {
    for (int round = 0; round < 6; round++) {
      job.run(25);
      job.rank(1).workSeconds *= 2;
      job.run(25);
      job.rank(1).workSeconds /= 2;
    }

    assertThat(job.open()).extracting(Finding::getKind).containsExactly(IMBALANCE);
  }

  @Test
  void staysOneFindingWhileItDrifts() {
    for (int second = 0; second < 300; second++) {
      job.rank(3).workSeconds = 0.05 * (2.2 + Math.sin(second / 20.0));
      job.run(1);
    }

    only(job, IMBALANCE, 3);
  }

  @Test
  void leavesNoRecordOfAnUnevenStart() {
    job.rank(3).workSeconds *= 1.5;
    job.run(15);
    job.rank(3).workSeconds /= 1.5;
    job.run(200);

    none(job);
  }

  @Test
  void staysQuietOnTheUnequalMembersOfAnEnsemble() {
    job.teamsOf(2);
    job.transferSeconds = 0.05;
    job.ranksOn(1).forEach(rank -> job.rank(rank).workSeconds *= 4);

    job.run(60);

    none(job);
  }

  @Test
  void tellsCoupledModelsToShareOutTheirRanksAnew() {
    job.teamsOf(2);
    job.coupleTeams();
    job.ranksOn(1).forEach(rank -> job.rank(rank).workSeconds *= 2);

    job.run(15);

    assertThat(only(job, IMBALANCE, 2, 3).getAdvice()).contains("busy part more");
    assertThat(job.snapshot().getStrikes()).isEmpty();
  }

  @Test
  void staysQuietOnAsManyOutputServersAsComputingRanks() {
    job.teamsOf(2);
    job.coupleTeams();
    job.ranksOn(1).forEach(rank -> job.rank(rank).workSeconds = 0.002);

    job.run(60);

    none(job);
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
