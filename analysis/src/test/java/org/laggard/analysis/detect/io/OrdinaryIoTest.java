package org.laggard.analysis.detect.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static org.laggard.analysis.simulation.Verdicts.none;
import static org.laggard.analysis.simulation.Verdicts.only;
import static org.laggard.schemas.FindingKind.SLOW_IO;
import static org.laggard.schemas.FindingKind.STALL;

import java.util.List;
import java.util.Objects;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.laggard.analysis.simulation.SimulatedJob;
import org.laggard.analysis.simulation.SimulatedRank;
import org.laggard.schemas.CoreHours;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.FileCounters;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.ProcessState;
import org.laggard.schemas.RankSample;

class OrdinaryIoTest {
  private static final double WORK_SECONDS = 0.05;
  private static final double QUICK_SECONDS = 0.005;
  private static final long STEP_BYTES = 1_000_000;

  private final SimulatedJob job = new SimulatedJob(2, 2);
  private boolean sleepsInWrites = true;

  @BeforeEach
  void watchFiles() {
    job.all(rank -> rank.sample.setOrdinaryIo(new FileCounters()));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 10})
  void namesTheRankWhoseWritesHaveSlowedAndCallsItNoStraggler(int intervalSeconds) {
    job.intervalSeconds = intervalSeconds;
    job.staggerSeconds = 3;
    writeEachStep(40, rank -> QUICK_SECONDS);
    writeEachStep(60, rank -> rank == 3 ? 0.05 : QUICK_SECONDS);
    Finding finding = only(job, SLOW_IO, 3);
    assertThat(finding.getSummary()).contains("Rank 3 on n1 writes", "against 200 MB/s before");
    assertThat(finding.getEvidence()).extracting(Evidence::getComparedWith).containsOnly("before");

    writeEachStep(40, rank -> QUICK_SECONDS);
    assertThat(job.open()).isEmpty();
  }

  @Test
  void comparesARankThatIsSlowFromTheStartWithTheOthers() {
    writeEachStep(30, rank -> rank == 1 ? 0.05 : QUICK_SECONDS);
    assertThat(only(job, SLOW_IO, 1).getSummary())
        .contains("20 MB/s, against 200 MB/s for the other ranks");
  }

  @Test
  void blamesNoRankWhenAllAreSlowerThanInEarlierRuns() {
    writeEachStep(20, rank -> QUICK_SECONDS);
    job.restart();
    watchFiles();
    writeEachStep(20, rank -> 0.05);
    assertThat(only(job, SLOW_IO).getSummary()).contains("200 MB/s in earlier runs");
  }

  @Test
  void leavesAStragglerThatDoesNotWaitForFiles() {
    writeEachStep(20, rank -> QUICK_SECONDS);
    job.rank(2).workSeconds *= 2;
    for (int second = 0; second < 20; second++) {
      job.all(rank -> write(rank, 10, 10 * STEP_BYTES, 10 * QUICK_SECONDS));
      job.run(1);
    }
    only(job, FindingKind.STRAGGLER, 2);
  }

  @Test
  void staysQuietWhenThePageCacheIsSlower() {
    sleepsInWrites = false;
    writeEachStep(20, rank -> QUICK_SECONDS);
    writeEachStep(60, rank -> 0.02);
    none(job);
  }

  @Test
  void staysQuietOnRanksThatTakeTurnsAtBeingSlowest() {
    for (int turn = 0; turn < 60; turn++) {
      int last = turn % 4;
      writeEachStep(1, rank -> rank == last ? 0.03 : QUICK_SECONDS);
    }
    none(job);
  }

  @ParameterizedTest
  @CsvSource({"20, true", "600, false"})
  void weighsSlowCheckpointsAgainstTheTimeBetweenThem(int periodSeconds, boolean opens) {
    job.intervalSeconds = 10;
    for (double syncSeconds : new double[] {1, 1, 9, 9, 9}) {
      for (int second = 0; second < periodSeconds; second++) {
        job.all(rank -> write(rank, 20, 2000, 0.0001));
        job.run(1);
      }
      job.all(rank -> write(rank, 100, 100 * STEP_BYTES, 0.05));
      job.run(10); // The quick write and the sync after it fall into different samples.
      job.all(rank -> sync(rank, syncSeconds));
      job.run(10);
    }
    assertThat(job.open()).extracting(Finding::getKind).hasSize(opens ? 1 : 0).isSubsetOf(SLOW_IO);
    assertThat(job.findings()).hasSameSizeAs(job.open());
  }

  @Test
  void booksTheTimeAsIoAndAddsMpiIoToWhatWasWritten() {
    job.bytes = 1024;
    job.all(rank -> rank.writeSeconds = 0.001);
    for (int second = 0; second < 20; second++) {
      write(job.rank(0), 10, STEP_BYTES, 0.25);
      job.run(1);
    }
    job.finish();

    CoreHours hours = job.report().getCoreHours();
    double mpiIoSeconds = job.ranks.stream().mapToLong(r -> r.sample.getFileNanos()).sum() / 1e9;
    double outsideMpi =
        job.ranks.stream()
            .mapToLong(r -> r.sample.getElapsedNanos() - r.sample.getMpiNanos())
            .sum();
    assertThat(3600 * hours.getIo()).isCloseTo(5 + mpiIoSeconds, within(0.01));
    assertThat(3600 * hours.getUseful()).isCloseTo(outsideMpi / 1e9 - 5, within(0.01));
    long mpiIoBytes = job.ranks.stream().mapToLong(rank -> rank.sample.getFileBytes()).sum();
    assertThat(job.report().getWrittenBytes())
        .isCloseTo(20 * STEP_BYTES + mpiIoBytes, within(4096L));
  }

  @Test
  void doesNotKnowWhatWasWrittenIfOneRankWasNotWatched() {
    job.rank(2).sample.setOrdinaryIo(null);
    job.run(3);
    assertThat(job.report().getWrittenBytes()).isNull();
    assertThat(job.report().getOrdinaryIo()).isNull();
  }

  @ParameterizedTest
  @CsvSource({"SLEEPING, 290", "DISK_WAIT, 50"})
  void givesALongWriteTimeUnlessItHasHung(ProcessState state, int quietSeconds) {
    job.all(rank -> rank.sample.setWrittenBytes(null));
    job.run(10);
    job.all(rank -> rank.waitsFor("MPI_Recv", 0));
    job.rank(0).stuckIn = null;
    job.rank(0).becomes(state);
    counters(job.rank(0)).setWriting(true);
    job.standStill(quietSeconds);
    assertThat(job.findings()).extracting(Finding::getKind).doesNotContain(STALL);

    job.standStill(25);
    assertThat(job.open())
        .extracting(Finding::getKind, Finding::getRanks)
        .containsExactly(tuple(STALL, List.of(0)));
  }

  /** The simulation takes the time of a write for work, as both are outside MPI. */
  private void writeEachStep(int seconds, IntToDoubleFunction writeSeconds) {
    job.all(rank -> rank.workSeconds = WORK_SECONDS + writeSeconds.applyAsDouble(number(rank)));
    double stepSeconds = job.ranks.stream().mapToDouble(one -> one.workSeconds).max().orElseThrow();
    int steps = (int) (1 / stepSeconds);
    for (int second = 0; second < seconds; second++) {
      job.all(
          rank ->
              write(
                  rank,
                  steps,
                  steps * STEP_BYTES,
                  steps * writeSeconds.applyAsDouble(number(rank))));
      job.run(1);
    }
  }

  private void write(SimulatedRank rank, int calls, long bytes, double seconds) {
    FileCounters io = counters(rank);
    io.setWrites(io.getWrites() + calls);
    io.setWrittenBytes(io.getWrittenBytes() + bytes);
    io.setWriteNanos(io.getWriteNanos() + (long) (seconds * 1e9));
    sleep(rank.sample, sleepsInWrites ? seconds : 0);
  }

  private static void sync(SimulatedRank rank, double seconds) {
    FileCounters io = counters(rank);
    io.setSyncs(io.getSyncs() + 1);
    io.setSyncNanos(io.getSyncNanos() + (long) (seconds * 1e9));
    sleep(rank.sample, seconds);
  }

  private static void sleep(RankSample rank, double seconds) {
    rank.setCpuNanos(Objects.requireNonNull(rank.getCpuNanos()) - (long) (seconds * 1e9));
  }

  private static int number(SimulatedRank rank) {
    return rank.sample.getRank();
  }

  private static FileCounters counters(SimulatedRank rank) {
    return Objects.requireNonNull(rank.sample.getOrdinaryIo());
  }
}
