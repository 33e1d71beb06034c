package org.laggard.analysis.detect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.analysis.detect.Verdicts.none;
import static org.laggard.analysis.detect.Verdicts.only;
import static org.laggard.schemas.FindingKind.STALL;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.laggard.schemas.Finding;
import org.laggard.schemas.ProcessState;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.Severity;

class StallsTest {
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
    assertThat(only(job, STALL, 2).getSeverity()).isEqualTo(Severity.CRITICAL);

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
    assertThat(only(job, STALL, 1).getSummary()).contains("died");
  }

  @Test
  void namesTheCycleAndNotThoseWhoWaitForIt() {
    job.rank(0).waitsFor("MPI_Recv", 1);
    job.rank(1).waitsFor("MPI_Send", 3);
    job.rank(3).waitsFor("MPI_Send", 1);
    job.standStill(10);
    Finding finding = only(job, STALL, 1, 3);
    assertThat(finding.getSeverity()).isEqualTo(Severity.CRITICAL);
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
    job.rank(3).sample.setPhase(RankPhase.IN_FINALIZE);
    job.standStill(10);
    only(job, STALL, 3);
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
    for (long second = 1; second < 200; second++) {
      job.rank(0).sample.setWrittenBytes(second * 1_000_000);
      job.standStill(1);
    }
    none(job);
  }

  @Test
  void staysQuietWhileAllRanksCompute() {
    job.all(rank -> rank.stuckIn = null);
    job.standStill(400);
    none(job);
  }

  @ParameterizedTest
  @ValueSource(strings = {"STOPPED", "SLEEPING"})
  void staysQuietOnAJobThatIsStoppedOrFrozenAsAWhole(ProcessState state) {
    job.all(rank -> rank.sample.setProcessState(state));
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
