package org.laggard.analysis.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.laggard.analysis.simulation.SimulatedJob;
import org.laggard.schemas.CoreHours;
import org.laggard.schemas.Finding;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.ProcessState;

/** Where the time of a job that stands still is booked. */
class CoreHoursTest {
  private SimulatedJob job = new SimulatedJob(2, 2);

  @ParameterizedTest
  @CsvSource({"1, 4, 1", "10, 4, 1", "10, 2, 2"})
  void booksASuspensionAsSuchAndNothingAsAStall(int intervalSeconds, int nodes, int ranksEach) {
    job = new SimulatedJob(nodes, ranksEach);
    job.intervalSeconds = intervalSeconds;
    job.staggerSeconds = 3;
    job.run(22);
    job.rank(1).waitsInCollective("MPI_Allreduce", 1);
    job.all(rank -> rank.becomes(ProcessState.STOPPED));
    job.standStill(60);
    assertThat(job.report().getSuspended()).isTrue();

    resumeAndFinish(20);

    assertThat(coreSeconds(CoreHours::getSuspended)).isCloseTo(4 * 60, within(0.1));
    assertThat(coreSeconds(CoreHours::getStall)).isCloseTo(0, within(0.1));
    assertThat(coreSeconds(CoreHours::getUseful)).isCloseTo(4 * 42, within(5.0));
    assertThat(job.report().getSuspended()).isFalse();
    assertThat(job.report().getEfficiency().getParallel()).isGreaterThan(0.95);
    assertThat(job.findings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"1, 36, 2", "10, 36, 2", "10, 36, 1", "1, 5, 2", "10, 5, 1"})
  void booksAStoppedRankAndTheWaitForItAsAStall(int intervalSeconds, int seconds, int ranksEach) {
    job = new SimulatedJob(4 / ranksEach, ranksEach);
    job.intervalSeconds = intervalSeconds;
    job.staggerSeconds = 3;
    job.run(24);
    holdTheOthersBy(2, ProcessState.STOPPED);
    job.standStill(seconds);

    resumeAndFinish(30);

    assertThat(coreSeconds(CoreHours::getStall)).isCloseTo(4.0 * seconds, within(1.0));
    assertThat(coreSeconds(CoreHours::getSuspended)).isZero();
    assertThat(coreSeconds(CoreHours::getUseful)).isCloseTo(4 * 54, within(6.0));
  }

  @ParameterizedTest
  @ValueSource(strings = {"STOPPED", "RUNNING"})
  void aStallLeavesEarlierImbalanceAsItWas(ProcessState ofTheCulprit) {
    job.rank(0).workSeconds *= 2;
    job.run(40);
    double before = coreSeconds(CoreHours::getImbalance);

    holdTheOthersBy(2, ofTheCulprit);
    job.standStill(100);
    resumeAndFinish(2);

    assertThat(before).isCloseTo(3 * 20, within(3.0));
    assertThat(coreSeconds(CoreHours::getImbalance)).isCloseTo(before, within(4.0));
    int coresLost = ofTheCulprit == ProcessState.STOPPED ? 4 : 3;
    assertThat(coreSeconds(CoreHours::getStall)).isCloseTo(coresLost * 100, within(4.0));
  }

  @Test
  void aStallThatReturnsAndGoesOutOfSightKeepsItsCost() {
    for (int spell = 0; spell < 2; spell++) {
      job.all(rank -> rank.becomes(ProcessState.RUNNING));
      job.run(10);
      holdTheOthersBy(2, ProcessState.STOPPED);
      job.standStill(20);
    }
    job.nodes.get(1).silent = true;
    job.standStill(60);

    Finding stall = job.open().get(0);
    assertThat(stall.getCoreHoursLost() * 3600).isBetween(4 * 38.0, 4 * 46.0);
  }

  @Test
  void booksRanksHeldInMpiIoAsIoEvenIfTheyAreKilledThere() {
    job.run(10);
    job.all(rank -> rank.waitsFor("MPI_File_write", null));
    job.standStill(400);
    job.all(rank -> rank.sample.setInProgress(null));
    job.finish();

    assertThat(coreSeconds(CoreHours::getIo)).isCloseTo(4 * 400, within(1.0));
    assertThat(coreSeconds(CoreHours::getStall) + coreSeconds(CoreHours::getCommunication))
        .isLessThan(2);
  }

  @Property(seed = "20261229", tries = 200)
  void causesAddUpAndNoFindingCostsMoreThanTheJobLost(@ForAll long seed) {
    var random = new Random(seed);
    job = new SimulatedJob(1 + random.nextInt(3), 2 + random.nextInt(2));
    job.intervalSeconds = random.nextBoolean() ? 1 : 10;
    job.staggerSeconds = random.nextInt(4);
    job.coupled = random.nextInt(4) > 0;
    int cores = 1 + random.nextInt(4);
    job.all(rank -> rank.sample.setCores(cores));
    int seconds = 20;
    job.run(seconds);
    for (int episode = 0; episode < 6; episode++) {
      int length = 1 + random.nextInt(90);
      suffer(random, length);
      seconds += length;
      assertAddsUp(job.report());
    }
    job.finish();

    assertAddsUp(job.report());
    assertThat(coreSeconds(hours -> hours.getUsed() - hours.getStartup()))
        .isCloseTo((double) seconds * cores * job.ranks.size(), within(0.1));
  }

  private void suffer(Random random, int seconds) {
    job.all(rank -> rank.becomes(ProcessState.RUNNING));
    int culprit = random.nextInt(job.ranks.size());
    int fault = random.nextInt(10);
    switch (fault) {
      case 0 -> holdTheOthersBy(culprit, ProcessState.STOPPED);
      case 1 -> holdTheOthersBy(culprit, ProcessState.RUNNING);
      case 2 -> job.all(rank -> rank.becomes(ProcessState.STOPPED));
      case 3 -> job.all(rank -> rank.waitsFor("MPI_Recv", culprit));
      case 4 -> job.all(rank -> rank.waitsFor("MPI_File_write", null));
      case 5 -> job.rank(culprit).workSeconds *= 2;
      case 6 -> job.all(rank -> rank.delayed = 0.5);
      case 7 -> job.transferSeconds += 0.05;
      case 8 -> job.rank(culprit).writeSeconds += 0.05;
      default -> {}
    }
    if (fault <= 4) {
      job.standStill(seconds);
    } else {
      job.run(seconds);
    }
  }

  private static void assertAddsUp(JobReport report) {
    CoreHours hours = report.getCoreHours();
    double[] causes = {
      hours.getUseful(),
      hours.getImbalance(),
      hours.getCommunication(),
      hours.getStartup(),
      hours.getStall(),
      hours.getIo(),
      hours.getSuspended()
    };
    assertThat(DoubleStream.of(causes).min().orElseThrow()).isGreaterThan(-1e-9);
    assertThat(DoubleStream.of(causes).sum()).isCloseTo(hours.getUsed(), within(1e-9));
    for (Finding finding : report.getFindings()) {
      assertThat(finding.getCoreHoursLost()).isBetween(0.0, hours.getUsed() - hours.getUseful());
    }
  }

  private void holdTheOthersBy(int culprit, ProcessState state) {
    job.all(rank -> rank.waitsInCollective("MPI_Allreduce", 100));
    job.rank(culprit).stuckIn = null;
    job.rank(culprit).becomes(state);
  }

  private void resumeAndFinish(int seconds) {
    job.all(rank -> rank.becomes(ProcessState.RUNNING));
    job.run(seconds);
    job.finish();
  }

  private double coreSeconds(ToDoubleFunction<CoreHours> cause) {
    return 3600 * cause.applyAsDouble(job.report().getCoreHours());
  }
}
