package org.laggard.analysis.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.analysis.simulation.Verdicts.none;
import static org.laggard.analysis.simulation.Verdicts.only;
import static org.laggard.schemas.FindingKind.CPU_CONTENTION;
import static org.laggard.schemas.FindingKind.IMBALANCE;
import static org.laggard.schemas.FindingKind.SLOW_TRANSFER;
import static org.laggard.schemas.FindingKind.STALL;
import static org.laggard.schemas.FindingKind.STRAGGLER;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.laggard.analysis.simulation.SimulatedJob;

/** Work scatters so much here that the slowest healthy rank is some 20% behind in every second. */
class TenThousandRanksTest {
  private static SimulatedJob healthy(int intervalSeconds) {
    var job = new SimulatedJob(80, 125);
    job.noise = 0.05;
    job.intervalSeconds = intervalSeconds;
    job.run(10 + 3 * intervalSeconds);
    return job;
  }

  private final SimulatedJob job = healthy(1);

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theSlowestOfManyHealthyRanksIsNoStraggler(boolean coupled) {
    job.coupled = coupled;
    job.run(60);
    none(job);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void namesOneSlowRank(boolean coupled) {
    job.coupled = coupled;
    job.rank(7321).workSeconds *= 1.3;
    job.run(14);
    only(job, STRAGGLER, 7321);
    job.run(30);
    only(job, STRAGGLER, 7321);
  }

  @Test
  void namesOneSlowRankAtTheFleetInterval() {
    SimulatedJob fleet = healthy(10);
    fleet.run(100);
    none(fleet);
    fleet.rank(7321).workSeconds *= 1.3;
    fleet.run(50);
    only(fleet, STRAGGLER, 7321);
  }

  @Test
  void namesASlowNodeInOneFinding() {
    List<Integer> slow = job.ranksOn(41);
    slow.forEach(rank -> job.rank(rank).workSeconds *= 1.4);
    job.run(14);
    assertThat(only(job, STRAGGLER, slow.toArray(Integer[]::new)).getHosts())
        .containsExactly("n41");
  }

  @Test
  void namesTheRankWithTooMuchWork() {
    job.restart();
    job.rank(12).workSeconds *= 1.5;
    job.run(14);
    only(job, IMBALANCE, 12);
  }

  @Test
  void namesTheRankThatSharesItsCore() {
    job.rank(5000).delayed = 0.5;
    job.run(14);
    only(job, CPU_CONTENTION, 5000);
  }

  @Test
  void namesTheTwoRanksInADeadlock() {
    job.all(rank -> rank.waitsInCollective("MPI_Allreduce", 9));
    job.rank(17).waitsFor("MPI_Recv", 9000);
    job.rank(9000).waitsFor("MPI_Recv", 17);
    job.standStill(12);
    only(job, STALL, 17, 9000);
  }

  @Test
  void namesTheHostWhoseLinkRateFell() {
    job.nodes.forEach(node -> node.gigabitsPerSecond = 200);
    job.nodes.get(63).gigabitsPerSecond = 50;
    job.transferSeconds = 0.03;
    job.run(14);
    assertThat(only(job, SLOW_TRANSFER).getHosts()).containsExactly("n63");
  }
}
