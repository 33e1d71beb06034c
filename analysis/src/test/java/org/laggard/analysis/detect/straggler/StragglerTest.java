package org.laggard.analysis.detect.straggler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.laggard.analysis.simulation.Verdicts.none;
import static org.laggard.analysis.simulation.Verdicts.only;
import static org.laggard.schemas.FindingKind.STRAGGLER;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.laggard.analysis.simulation.SimulatedJob;
import org.laggard.schemas.Finding;
import org.laggard.schemas.Severity;

class StragglerTest {
  private final SimulatedJob job = new SimulatedJob(2, 2);

  @Test
  void namesARankThatBecomesSlowAndResolvesWhenItRecovers() {
    job.run(10);
    job.rank(2).workSeconds *= 2;
    job.run(11);

    Finding finding = only(job, STRAGGLER, 2);
    assertThat(finding.getHosts()).containsExactly("n1");
    assertThat(finding.getSummary()).startsWith("Rank 2 on n1 now takes 2 times as long");
    assertThat(finding.getCoreHoursLost() * 3600).isCloseTo(3 * 0.5 * 11, within(2.0));

    job.rank(2).workSeconds /= 2;
    job.run(6);
    assertThat(job.open()).isEmpty();
    assertThat(job.findings()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {15, 20, 25, 30, 35, 40})
  void leavesNoImbalanceBehindWhenTheRankRecovers(int slowSeconds) {
    job.run(10);
    job.rank(2).workSeconds *= 2;
    job.run(slowSeconds);
    job.rank(2).workSeconds /= 2;
    job.run(20);
    assertThat(job.findings()).extracting(Finding::getKind).containsExactly(STRAGGLER);
  }

  @Test
  void learnsNothingFromAFaultThatLastsThroughANewPhase() {
    job.run(10);
    job.rank(2).workSeconds *= 1.3;
    job.run(200);
    job.all(rank -> rank.workSeconds *= 2);
    job.run(200);
    only(job, STRAGGLER, 2);

    job.rank(2).workSeconds /= 1.3;
    job.run(8);
    assertThat(job.open()).isEmpty();
  }

  @Test
  void namesARankThatBecomesSlowSoonAfterItsPeersBecameFast() {
    job.run(10);
    job.all(rank -> rank.workSeconds /= 1.7);
    job.rank(2).workSeconds *= 1.7;
    job.run(9);
    job.rank(2).workSeconds *= 1.5;
    job.run(12);

    assertThat(job.open()).extracting(Finding::getKind).containsExactly(STRAGGLER);
  }

  @ParameterizedTest
  @CsvSource({"1, 1.25, 1", "1.17, 1.25, 0", "1.17, 1.5, 1"})
  void asksMoreOfASlowdownWhereTheRanksWander(double wander, double factor, int findings) {
    for (int turn = 0; turn < 8; turn++) {
      job.rank(turn % 4).workSeconds *= wander;
      job.run(12);
      job.rank(turn % 4).workSeconds /= wander;
    }
    job.run(25);
    job.rank(2).workSeconds *= factor;
    job.run(12);

    assertThat(job.findings()).hasSize(findings).allMatch(one -> one.getKind() == STRAGGLER);
  }

  @Test
  void namesARankThatBecomesSlowInTwoStages() {
    job.run(20);
    job.rank(2).workSeconds *= 1.2;
    job.run(6);
    job.rank(2).workSeconds *= 1.4;
    job.run(14);

    only(job, STRAGGLER, 2);
  }

  @Test
  void namesASlowWorkerThatNobodyWaitsFor() {
    job.coupled = false;
    job.run(15);
    job.rank(1).workSeconds *= 1.3;
    job.run(12);
    only(job, STRAGGLER, 1);
  }

  @Test
  void staysQuietOnAFasterRankThatFallsBackToItsPeers() {
    job.transferSeconds = 0.012;
    job.rank(2).workSeconds /= 1.4;
    job.run(15);
    job.rank(2).workSeconds *= 1.4;
    job.run(30);

    none(job);
  }

  @Test
  void isCriticalWhenTheHostThrottlesForHeat() {
    job.run(10);
    job.ranksOn(1).forEach(rank -> job.rank(rank).workSeconds *= 1.5);
    for (int second = 0; second < 12; second++) {
      job.nodes.get(1).thermalThrottles++;
      job.run(1);
    }
    assertThat(only(job, STRAGGLER, 2, 3).getSeverity()).isEqualTo(Severity.CRITICAL);
  }

  @Test
  void onlyWarnsWhenEveryHostThrottlesForHeat() {
    job.run(10);
    job.rank(2).workSeconds *= 1.5;

    for (int second = 0; second < 12; second++) {
      job.nodes.forEach(node -> node.thermalThrottles++);
      job.run(1);
    }

    assertThat(only(job, STRAGGLER, 2).getSeverity()).isEqualTo(Severity.WARNING);
  }

  @Test
  void namesEverySlowHostHoweverManyRanksTheyHold() {
    var wide = new SimulatedJob(8, 128);
    wide.run(10);
    for (int node : List.of(1, 4, 6)) {
      wide.ranksOn(node).forEach(rank -> wide.rank(rank).workSeconds *= 2);
    }

    wide.run(14);

    Finding finding = wide.open().get(0);
    assertThat(finding.getHosts()).containsExactlyInAnyOrder("n1", "n4", "n6");
    assertThat(finding.getRanks()).hasSize(3 * 128);
  }

  @Test
  void holdsNothingAgainstTheOnlyHostOfAJob() {
    var alone = new SimulatedJob(1, 2);
    alone.rank(0).delayed = 0.5;

    alone.run(20);

    assertThat(alone.open()).hasSize(1);
    assertThat(alone.snapshot().getStrikes()).isEmpty();
  }

  @Test
  void staysQuietWhenAllRanksSlowDownOrTheSlowOneRotates() {
    job.run(10);
    job.all(rank -> rank.workSeconds *= 2);
    job.run(30);
    for (int turn = 0; turn < 12; turn++) {
      job.rank(turn % 4).workSeconds *= 2;
      job.run(6);
      job.rank(turn % 4).workSeconds /= 2;
    }
    none(job);
  }

  @Test
  void staysQuietWhenOneRankEntersANewPhaseJustAheadOfItsPeers() {
    job.coupled = false;
    job.run(10);
    job.rank(2).workSeconds *= 3;
    job.run(2);
    List.of(0, 1, 3).forEach(rank -> job.rank(rank).workSeconds *= 3);
    job.run(40);
    none(job);
  }

  @Test
  void needsNoMoreThanTheIntervalInWhichItHasLasted() {
    job.intervalSeconds = 10;
    job.run(20);
    job.rank(2).workSeconds *= 1.5;

    job.run(10);

    only(job, STRAGGLER, 2);
  }

  @Test
  void goesByWholeIntervalsWhereAgentsTellOfNoSeconds() {
    job.intervalSeconds = 10;
    job.sendsSeconds = false;
    job.run(50);
    job.rank(2).workSeconds *= 1.5;

    job.run(30);

    only(job, STRAGGLER, 2);
  }

  @Test
  void staysQuietWhenOneMemberOfAnEnsembleEntersANewPhase() {
    job.teamsOf(2);
    job.run(30);
    job.ranksOn(0).forEach(rank -> job.rank(rank).workSeconds *= 2.5);

    job.run(30);

    none(job);
  }

  @Test
  void costsASlowRankOnlyWhatItsOwnMemberLoses() {
    job.teamsOf(2);
    job.run(20);
    job.rank(3).workSeconds *= 2;

    job.run(20);

    assertThat(only(job, STRAGGLER, 3).getCoreHoursLost() * 3600).isCloseTo(0.5 * 20, within(1.0));
  }

  @Test
  void staysQuietOnASlowRankInAModelThatWaitsForAnother() {
    job.teamsOf(2);
    job.coupleTeams();
    job.ranksOn(0).forEach(rank -> job.rank(rank).workSeconds /= 3);
    job.run(20);
    job.rank(1).workSeconds *= 2;

    job.run(30);

    assertThat(job.findings()).extracting(Finding::getKind).doesNotContain(STRAGGLER);
  }

  @Test
  void opensNothingOnRecordsFromTheSpool() {
    job.nodes.forEach(node -> node.ageMillis = 60_000);
    job.rank(2).workSeconds *= 2;
    job.run(30);
    none(job);
  }

  @Test
  void keepsTheFindingOpenWhileTheCulpritsNodeIsSilent() {
    job.run(10);
    job.rank(2).workSeconds *= 2;
    job.run(12);
    job.nodes.get(1).silent = true;
    job.run(30);
    only(job, STRAGGLER, 2);
  }
}
