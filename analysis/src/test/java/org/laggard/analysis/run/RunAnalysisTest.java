package org.laggard.analysis.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.laggard.analysis.run.ScriptedNode.millisAt;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.laggard.analysis.model.Settings;
import org.laggard.analysis.simulation.Replay;
import org.laggard.schemas.CallRow;
import org.laggard.schemas.CoreHours;
import org.laggard.schemas.Efficiency;
import org.laggard.schemas.Gap;
import org.laggard.schemas.GapReason;
import org.laggard.schemas.HostPair;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.Note;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.RunState;
import org.laggard.schemas.Sample;

class RunAnalysisTest {
  private static final int DAY_SECONDS = 86_400;
  private static final ScriptedNode N1 = new ScriptedNode("n1", 4, 0, 10, List.of(0.4, 0.4));
  private static final ScriptedNode N2 = new ScriptedNode("n2", 4, 2, 10, List.of(0.4, 0.8));

  private final List<RunSnapshot> snapshots = new ArrayList<>();
  private final Replay replay = new Replay(Settings.defaults(), snapshots::add);

  private void send(int second, Sample... samples) {
    for (Sample sample : samples) {
      replay.accept(sample, millisAt(second));
    }
  }

  private JobReport reportAt(int second) {
    replay.advanceTo(millisAt(second));
    return snapshots.get(snapshots.size() - 1).getReport();
  }

  private JobReport finishedReport() {
    send(36, N1.exited(36, 0), N2.ended(36, RankPhase.EXITED));
    return reportAt(37);
  }

  @Test
  void sumsCallsOverRanksAndGivesTimePerRank() {
    JobReport report = finishedReport();

    assertThat(report.getState()).isEqualTo(RunState.FINISHED);
    assertThat(report.getComplete()).isTrue();
    assertThat(report.getWallSeconds()).isEqualTo(37);
    assertThat(report.getCalls())
        .containsExactly(new CallRow("MPI_Send", 1440L, 1_440_000L, 0.00288, 0.00072));
    assertThat(report.getTransfers().get(0).getMicrosecondsPerTransfer())
        .isCloseTo(2, within(1e-9));
    assertThat(report.getTraffic().getPairs())
        .containsExactly(
            new HostPair("n1", "n2", 720L, 720_000L), new HostPair("n2", "n1", 720L, 720_000L));
  }

  @Test
  void splitsEfficiencyAsThePopModelDoes() {
    Efficiency efficiency = finishedReport().getEfficiency();

    assertThat(efficiency.getParallel()).isCloseTo(0.5, within(1e-6));
    assertThat(efficiency.getCommunication()).isCloseTo(0.8, within(1e-6));
    assertThat(efficiency.getLoadBalance()).isCloseTo(0.5 / 0.8, within(1e-6));
    assertThat(efficiency.getLoadBalanceBetweenNodes()).isCloseTo(0.5 / 0.6, within(1e-6));
    assertThat(efficiency.getLoadBalanceWithinNodes()).isCloseTo(0.6 / 0.8, within(1e-6));
  }

  @Test
  void countsEachCoreHourOnceAndEveryCoreOfARank() {
    CoreHours hours = finishedReport().getCoreHours();

    assertThat(hours.getUseful()).isCloseTo(0.2, within(1e-6));
    assertThat(hours.getImbalance()).isCloseTo(0.12, within(1e-6));
    assertThat(hours.getCommunication()).isCloseTo(0.08, within(1e-6));
    assertThat(hours.getUsed()).isCloseTo(0.4 + hours.getStartup(), within(1e-6));
    assertThat(hours.getStartup()).isCloseTo(40 / 3600.0, within(1e-3));
  }

  @Test
  void countsACoreThatRanksShareOnce() {
    Sample crowded = new ScriptedNode("n1", 4, 0, 1, List.of(0.5, 0.5, 0.5, 0.5)).exited(36, 0);
    ScriptedNode.run(crowded).getRanks().forEach(rank -> rank.setCoreShare(0.5));
    send(36, crowded);

    JobReport report = reportAt(37);
    assertThat(report.getCores()).isEqualTo(2);
    assertThat(report.getCoreHours().getUseful()).isCloseTo(0.01, within(1e-6));
  }

  @Test
  void neverCallsAJobCompleteWhoseRanksWentUnrecorded() {
    Sample crowded = new ScriptedNode("n1", 2, 0, 1, List.of()).exited(10, 0);
    ScriptedNode.run(crowded).setGaps(List.of(new Gap(GapReason.NO_FILE, 2L)));
    send(10, crowded);

    JobReport report = reportAt(600);
    assertThat(report.getComplete()).isFalse();
    assertThat(report.getUnrecorded())
        .extracting(Note::getReason)
        .containsExactly(GapReason.NO_FILE);
  }

  @Test
  void seesNoImbalanceInNodesSampledAtDifferentMoments() {
    send(1, new ScriptedNode("n1", 2, 0, 1, List.of(0.9)).running(1));
    send(2, new ScriptedNode("n2", 2, 1, 1, List.of(0.9)).running(2));

    assertThat(reportAt(3).getEfficiency().getLoadBalance()).isCloseTo(1, within(1e-6));
  }

  @Test
  void isNotCompleteUntilALateNodeHasReported() {
    send(10, N1.exited(10, 0));
    JobReport early = reportAt(600);
    assertThat(early.getState()).isEqualTo(RunState.FINISHED);
    assertThat(early.getComplete()).isFalse();
    assertThat(early.getUnrecorded())
        .extracting(Note::getReason)
        .containsExactly(GapReason.UNHEARD_RANKS);

    Sample spooled = N2.ended(10, RankPhase.EXITED);
    spooled.setAgeMillis(3_590_000);
    send(3600, spooled);

    JobReport late = reportAt(3602);
    assertThat(late.getComplete()).isTrue();
    assertThat(late.getUnrecorded()).isEmpty();
    assertThat(late.getFindings()).isEmpty();
  }

  @Test
  void failsWithItsLauncher() {
    send(10, N1.exited(10, 3), N2.ended(10, RankPhase.EXITED));

    assertThat(reportAt(11).getState()).isEqualTo(RunState.FAILED);
    assertThat(reportAt(11).getExitStatus()).isEqualTo(3);
  }

  @Test
  void failsWhenARankDiesAndNoLauncherWasSeen() {
    send(10, N1.ended(10, RankPhase.EXITED), N2.ended(10, RankPhase.DIED));

    assertThat(reportAt(20).getState()).isEqualTo(RunState.FAILED);
  }

  @Test
  void endsAtOnceWhereNoLauncherHasReportedAllAlong() {
    for (int second = 1; second < 20; second++) {
      send(second, withoutLauncher(N1.running(second)), N2.running(second));
    }
    send(20, withoutLauncher(N1.ended(20, RankPhase.EXITED)), N2.ended(20, RankPhase.EXITED));

    assertThat(reportAt(21).getComplete()).isTrue();
  }

  @Test
  void givesAShortJobsLauncherItsTurnToReport() {
    send(1, withoutLauncher(N1.ended(1, RankPhase.EXITED)), N2.ended(1, RankPhase.EXITED));

    assertThat(reportAt(3).getComplete()).isFalse();
    assertThat(reportAt(9).getComplete()).isTrue();
  }

  private static Sample withoutLauncher(Sample sample) {
    ScriptedNode.run(sample).setLaunch(null);
    return sample;
  }

  @Test
  void namesSilentHostsThenCallsTheRunLostThenTakesItBack() {
    send(1, N1.running(1), N2.running(1));
    send(10, N1.running(10));
    assertThat(reportAt(11).getSilentHosts()).containsExactly("n2");
    assertThat(reportAt(300).getState()).isEqualTo(RunState.LOST);

    send(900, N1.running(900), N2.running(900));

    assertThat(reportAt(901).getState()).isEqualTo(RunState.RUNNING);
  }

  @Test
  void ignoresWhatARestartedAgentRepeatsLongAfterTheEnd() {
    finishedReport();
    Sample repeat = N2.ended(36, RankPhase.EXITED);
    repeat.setAgentStartMillis(2);
    replay.advanceTo(millisAt(999));
    int published = snapshots.size();

    send(1000, repeat);
    replay.advanceTo(millisAt(1100));

    assertThat(snapshots).hasSize(published);
  }

  @Test
  void forgetsARunThatVanishes() {
    send(1, N1.running(1));
    replay.advanceTo(millisAt(DAY_SECONDS - 1));
    assertThat(replay.runsKept()).isOne();

    replay.advanceTo(millisAt(DAY_SECONDS + 2));

    assertThat(replay.runsKept()).isZero();
  }
}
