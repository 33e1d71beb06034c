package org.laggard.analysis.detect.contention;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.analysis.simulation.Verdicts.none;
import static org.laggard.analysis.simulation.Verdicts.only;
import static org.laggard.schemas.FindingKind.CPU_CONTENTION;
import static org.laggard.schemas.FindingKind.SLOW_TRANSFER;
import static org.laggard.schemas.FindingKind.STRAGGLER;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.laggard.analysis.simulation.SimulatedJob;
import org.laggard.schemas.Finding;

class ContentionTest {
  private final SimulatedJob job = new SimulatedJob(2, 2);

  @BeforeEach
  void runHealthily() {
    job.run(10);
  }

  @Test
  void ranksOnOneCoreAreOneFindingAndNoStragglers() {
    for (int rank : job.ranksOn(1)) {
      job.rank(rank).delayed = 0.5;
      job.rank(rank).sample.setAllowedCpus("3");
    }
    job.run(40);
    assertThat(only(job, CPU_CONTENTION, 2, 3).getSummary()).contains("50%", "bound to CPU 3");

    job.all(rank -> rank.delayed = 0);
    job.run(10);
    assertThat(job.open()).isEmpty();
    assertThat(job.findings()).hasSize(1);
  }

  @Test
  void blamesANeighbourWhenTheRankHasItsOwnCore() {
    job.rank(1).delayed = 0.5;
    job.rank(1).sample.setAllowedCpus("1");
    job.run(12);
    assertThat(only(job, CPU_CONTENTION, 1).getSummary()).contains("outside the job");
  }

  @Test
  void blamesANeighbourOnALargeAndFullNodeToo() {
    var large = new SimulatedJob(1, 64);
    large.all(rank -> rank.sample.setAllowedCpus(Integer.toString(rank.sample.getRank())));
    large.run(10);
    large.rank(1).delayed = 0.5;
    large.run(12);

    assertThat(only(large, CPU_CONTENTION, 1).getSummary()).contains("outside the job");
  }

  @ParameterizedTest
  @CsvSource({"0.5, 0.98, more threads", "0.26, 0.81, outside the job"})
  void blamesARanksThreadsOnlyWhereTheyFillItsCore(double delayed, double cpu, String cause) {
    job.rank(1).sample.setAllowedCpus("1");
    job.rank(1).sample.setThreads(3);
    job.rank(1).delayed = delayed;
    job.rank(1).otherThreadsCpu = cpu - (1 - delayed);
    job.run(12);

    assertThat(only(job, CPU_CONTENTION, 1).getSummary()).contains(cause);
  }

  @Test
  void leavesOutARankThatWaitsFarLessThanTheCulprit() {
    job.rank(1).delayed = 0.75;
    job.rank(0).delayed = 0.27;
    job.run(12);

    only(job, CPU_CONTENTION, 1);
  }

  @Test
  void blamesTheQuotaWhenTheControlGroupIsThrottled() {
    job.rank(1).delayed = 0.5;
    for (int second = 0; second < 12; second++) {
      job.nodes.get(0).quotaThrottledNanos += 500_000_000;
      job.run(1);
    }
    assertThat(only(job, CPU_CONTENTION, 1).getSummary()).contains("quota");
  }

  @Test
  void aHypervisorDelaysOnlyRanksThatWantACore() {
    job.all(rank -> rank.asleep = 0.9);
    stealOfEachCore(0.35);
    none(job);

    job.all(rank -> rank.asleep = 0);
    stealOfEachCore(0.35);
    assertThat(only(job, CPU_CONTENTION, 0, 1).getSummary()).contains("hypervisor");
  }

  private void stealOfEachCore(double share) {
    for (int second = 0; second < 20; second++) {
      job.nodes.get(0).stolenCpuNanos += (long) (4e9 * share);
      job.run(1);
    }
  }

  @Test
  void staysQuietOnBursts() {
    for (int burst = 0; burst < 5; burst++) {
      job.rank(1).delayed = 0.4;
      job.run(4);
      job.rank(1).delayed = 0;
      job.run(4);
    }
    none(job);
  }

  @Test
  void doesNotBlameVictimsThatCrowdEachOtherWhileTheyWait() {
    job.all(rank -> rank.delayed = 0.3);
    job.rank(2).delayed = 0;
    job.rank(2).workSeconds *= 4;
    job.run(30);
    assertThat(job.findings()).flatExtracting(Finding::getRanks).containsExactly(2);
  }

  @Test
  void doesNotBlameRanksThatCrowdEachOtherWhileTheNetworkIsSlow() {
    job.transferSeconds = 0.2;
    // They wait for a core only inside MPI, so their work takes no longer.
    job.all(rank -> rank.delayed = 0.5);
    job.all(rank -> rank.workSeconds /= 2);
    job.run(30);
    only(job, SLOW_TRANSFER);
  }

  @Test
  void stillNamesAStragglerInAnOversubscribedJob() {
    job.all(rank -> rank.delayed = 0.5);
    job.run(30);
    job.rank(2).workSeconds *= 2;
    job.run(12);
    assertThat(job.open()).extracting(Finding::getKind).containsExactly(CPU_CONTENTION, STRAGGLER);
  }
}
