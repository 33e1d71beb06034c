package org.laggard.analysis.detect.stall;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.laggard.analysis.simulation.Verdicts.none;
import static org.laggard.analysis.simulation.Verdicts.only;
import static org.laggard.schemas.FindingKind.SERIAL_SECTION;
import static org.laggard.schemas.FindingKind.STALL;
import static org.laggard.schemas.FindingKind.STRAGGLER;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.laggard.analysis.simulation.SimulatedJob;
import org.laggard.analysis.simulation.SimulatedRank;
import org.laggard.schemas.FabricPort;
import org.laggard.schemas.Finding;
import org.laggard.schemas.ProcessState;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.Severity;

class StallTest {
  private final SimulatedJob job = new SimulatedJob(2, 2);

  @BeforeEach
  void runIntoAnAllReduce() {
    job.run(5);
    job.all(rank -> rank.waitsInCollective("MPI_Allreduce", 100));
  }

  @Test
  void namesARankStoppedInsideMpiUntilItResumes() {
    job.rank(2).sample.setProcessState(ProcessState.STOPPED);
    job.standStill(10);
    assertThat(only(job, STALL, 2).getSeverity()).isEqualTo(Severity.WARNING);

    job.rank(2).sample.setProcessState(ProcessState.RUNNING);
    job.run(2);
    assertThat(job.open()).isEmpty();
  }

  @Test
  void keepsItsCulpritWhileTheJobIsBeingKilled() {
    job.rank(2).sample.setProcessState(ProcessState.STOPPED);
    job.standStill(40);
    job.rank(2).sample.setProcessState(ProcessState.GONE);
    job.rank(2).sample.setPhase(RankPhase.ABORTED);
    job.standStill(3);
    only(job, STALL, 2);
  }

  @Test
  void namesARankThatDied() {
    job.rank(1).sample.setPhase(RankPhase.DIED);
    job.standStill(11);
    assertThat(only(job, STALL, 1).getSummary()).contains("died", "waiting in MPI_Allreduce");
  }

  @Test
  void namesTheCycleAndNotThoseWhoWaitForIt() {
    job.rank(0).waitsFor("MPI_Recv", 1);
    job.rank(1).waitsFor("MPI_Send", 3);
    job.rank(3).waitsFor("MPI_Send", 1);
    job.standStill(10);
    Finding finding = only(job, STALL, 1, 3);
    assertThat(finding.getSeverity()).isEqualTo(Severity.WARNING);
    assertThat(finding.getAdvice()).contains("MPI_Sendrecv");
  }

  @Test
  void namesTheRankThatNeverReachedTheCollective() {
    job.rank(2).waitsFor("MPI_Recv", 0);
    job.rank(3).waitsFor("MPI_Recv", 2);
    job.standStill(10);
    only(job, STALL, 2);
  }

  @Test
  void namesTheRankInAnotherCollective() {
    job.rank(1).waitsInCollective("MPI_Barrier", 100);
    job.standStill(10);
    only(job, STALL, 1);
  }

  @Test
  void namesTheRankThatIsAloneInACollective() {
    job.all(rank -> rank.waitsFor("MPI_Waitall", null));
    job.rank(1).waitsInCollective("MPI_Barrier", 100);
    job.standStill(10);
    only(job, STALL, 1);
  }

  @Test
  void namesTheRankThatFinalizedEarly() {
    job.rank(3).finalizes();
    job.standStill(10);

    Finding finding = only(job, STALL, 3);
    assertThat(finding.getSummary()).contains("left early", "waiting in MPI_Allreduce");
    assertThat(finding.getAdvice()).contains("standard error").doesNotContain("tags");
  }

  @Test
  void takesARankThatIsAloneInFinalizeToHaveLeftEarly() {
    job.all(rank -> rank.waitsFor("MPI_Waitall", null));
    job.rank(1).finalizes();
    job.standStill(10);

    assertThat(only(job, STALL, 1).getSummary()).contains("left early", "waiting in MPI_Waitall");
  }

  @Test
  void onlyWarnsOfARankOutsideMpiAndOnlyAfterAMinute() {
    job.rank(0).stuckIn = null;
    job.standStill(55);
    none(job);
    job.standStill(7);
    assertThat(only(job, STALL, 0).getSeverity()).isEqualTo(Severity.WARNING);
  }

  @Test
  void givesARankThatIsWritingLonger() {
    job.rank(0).stuckIn = null;
    writeFor(290);
    only(job, SERIAL_SECTION, 0);

    writeFor(15);
    assertThat(job.open())
        .extracting(Finding::getKind, Finding::getRanks)
        .containsExactly(tuple(STALL, List.of(0)));
  }

  private void writeFor(int seconds) {
    for (int second = 0; second < seconds; second++) {
      job.rank(0).sample.setWrittenBytes(job.rank(0).sample.getWrittenBytes() + 1_000_000);
      job.standStill(1);
    }
  }

  @Test
  void pagesOnceAStuckJobHasWastedTheConfiguredCost() {
    var wide = new SimulatedJob(2, 2);
    wide.all(rank -> rank.sample.setCores(1000));
    wide.run(5);
    wide.all(rank -> rank.waitsFor("MPI_Recv", rank.sample.getRank() ^ 1));

    wide.standStill(440);
    assertThat(only(wide, STALL, 0, 1).getSeverity()).isEqualTo(Severity.WARNING);

    wide.standStill(20);
    assertThat(only(wide, STALL, 0, 1).getSeverity()).isEqualTo(Severity.CRITICAL);
    assertThat(wide.snapshot().getStrikes()).isEmpty();
  }

  @Test
  void ranksThatSleepInMpiIoAreNoSuspendedJob() {
    job.all(rank -> rank.waitsFor("MPI_File_write", null));
    job.all(rank -> rank.becomes(ProcessState.SLEEPING));

    job.standStill(400);

    assertThat(only(job, STALL).getSummary()).contains("MPI-IO");
  }

  @Test
  void namesRanksThatSleepInADeadlock() {
    job.rank(0).waitsFor("MPI_Recv", 1);
    job.rank(1).waitsFor("MPI_Recv", 0);
    job.all(rank -> rank.becomes(ProcessState.SLEEPING));

    job.standStill(10);

    only(job, STALL, 0, 1);
  }

  @Test
  void pagesForAFileSystemThatHangsEvenIfItHoldsEveryRank() {
    job.all(rank -> rank.stuckIn = null);
    job.all(rank -> rank.becomes(ProcessState.DISK_WAIT));

    job.standStill(65);
    assertThat(only(job, STALL, 0, 1, 2, 3).getSeverity()).isEqualTo(Severity.WARNING);

    job.standStill(240);
    assertThat(only(job, STALL, 0, 1, 2, 3).getSeverity()).isEqualTo(Severity.CRITICAL);
    assertThat(job.snapshot().getStrikes()).isEmpty();
  }

  @Test
  void seesAJobThatHangsInMpiFinalize() {
    job.all(SimulatedRank::finalizes);

    job.standStill(35);

    assertThat(only(job, STALL).getSummary()).contains("MPI_Finalize");
    assertThat(only(job, STALL).getAdvice()).contains("finished its work");
  }

  @Test
  void namesTheRankThatOthersAwaitInMpiFinalize() {
    job.all(SimulatedRank::finalizes);
    job.rank(2).sample.setPhase(RankPhase.RUNNING);
    job.rank(2).stuckIn = null;

    job.standStill(65);

    only(job, STALL, 2);
  }

  @Test
  void doesNotCountTheComputingBeforeAWait() {
    job.all(rank -> rank.stuckIn = null);
    job.standStill(100);
    job.all(rank -> rank.waitsInCollective("MPI_Allreduce", 100));

    job.standStill(6);

    none(job);
  }

  @Test
  void aRankThatIsStoppedAtEveryLookButRunsInBetweenIsSlowAndNotStuck() {
    job.run(15);
    job.rank(2).becomes(ProcessState.STOPPED);
    job.rank(2).workSeconds *= 2;

    job.run(20);

    only(job, STRAGGLER, 2);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9})
  void staysQuietWhileTheNodesOfAResumedJobReportOneByOne(int moreSeconds) {
    job.intervalSeconds = 10;
    job.staggerSeconds = 3;
    job.all(rank -> rank.becomes(ProcessState.STOPPED));
    job.standStill(60 + moreSeconds);
    job.all(rank -> rank.becomes(ProcessState.RUNNING));

    job.run(30);

    none(job);
  }

  @Test
  void namesTheCallsOfBothSides() {
    job.rank(2).waitsFor("MPI_Send", 0);
    job.rank(2).becomes(ProcessState.STOPPED);

    job.standStill(10);

    assertThat(only(job, STALL, 2).getSummary())
        .contains("stopped in MPI_Send", "waiting in MPI_Allreduce");
  }

  @Test
  void workersThatWaitForAnyTaskAreIdleAndNotStuck() {
    job.all(rank -> rank.waitsFor("MPI_Iprobe", null));
    job.rank(0).stuckIn = null;

    job.standStill(600);

    assertThat(only(job, SERIAL_SECTION, 0).getSummary()).contains("idle");
  }

  @Test
  void namesTheRankThatKeepsOneMemberOfAnEnsembleWaiting() {
    stopMemberInABarrier();
    job.rank(3).stuckIn = null;

    job.run(65);

    assertThat(only(job, STALL, 3).getSummary()).contains("no MPI calls", "MPI_Barrier");
  }

  @Test
  void namesADeadlockWithinOneMemberWhileTheOthersCarryOn() {
    stopMemberInABarrier();
    job.rank(3).waitsFor("MPI_Recv", 2);

    job.run(10);

    assertThat(only(job, STALL, 3).getSummary()).contains("in MPI_Recv", "reached the MPI_Barrier");
  }

  @Test
  void staysQuietWhileATeamWaitsForARankThatCarriesOn() {
    stopMemberInABarrier();
    job.rank(3).waitsFor("MPI_Recv", 0);

    job.run(100);

    none(job);
  }

  @Test
  void doesNotBlameAMemberThatHasFinishedForTheDeadlockOfAnother() {
    stopMemberInABarrier();
    job.rank(3).waitsFor("MPI_Recv", 2);
    job.ranksOn(0).forEach(rank -> job.rank(rank).finalizes());

    job.standStill(10);

    only(job, STALL, 3);
  }

  /** Each node's ranks are a team, and the second stands still. */
  private void stopMemberInABarrier() {
    job.teamsOf(2);
    for (int rank : job.ranksOn(1)) {
      job.rank(rank).waitsWithTeam("MPI_Barrier", 2);
      job.rank(rank).standsStill = true;
    }
  }

  @Test
  void staysQuietWhileAllRanksCompute() {
    job.all(rank -> rank.stuckIn = null);
    job.standStill(400);
    none(job);
  }

  @Test
  void staysQuietOnAJobThatIsStoppedAsAWhole() {
    job.all(rank -> rank.becomes(ProcessState.STOPPED));
    job.standStill(100);
    job.all(rank -> rank.sample.setProcessState(ProcessState.RUNNING));
    job.standStill(2);
    job.run(20);
    none(job);
  }

  @Test
  void staysQuietWhenTheRanksThatCouldExplainItAreOnASilentNode() {
    job.nodes.get(1).silent = true;
    job.standStill(100);
    none(job);
  }

  @Test
  void staysQuietWhereAPortWithNoCounterMayCarryALongTransfer() {
    job.nodes.get(0).morePorts =
        List.of(new FabricPort("cxi0", true, null, null, null, false, false));
    job.rank(0).waitsFor("MPI_Send", 2);
    job.rank(2).waitsFor("MPI_Recv", 0);
    job.standStill(40);
    none(job);
  }

  @Test
  void staysQuietWhileOneLongTransferIsUnderWay() {
    job.rank(0).waitsFor("MPI_Send", 2);
    job.rank(2).waitsFor("MPI_Recv", 0);
    for (int second = 0; second < 40; second++) {
      job.nodes.get(0).sentBytes += 1_000_000;
      job.standStill(1);
    }
    none(job);
  }
}
