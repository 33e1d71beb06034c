package org.laggard.server.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.laggard.server.fixtures.Results.NOON;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.laggard.analysis.model.Settings;
import org.laggard.analysis.simulation.Replay;
import org.laggard.schemas.CallTotal;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.NodeFacts;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.RunIdentity;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.RunState;
import org.laggard.schemas.Sample;
import org.laggard.schemas.Software;
import org.laggard.server.fixtures.Results;
import org.laggard.server.fixtures.WithLedger;

/** A job of one rank on each of three nodes, in the hour before noon, whose records come late. */
class LateRecordsTest extends WithLedger {
  private static final int HOUR = 3600;

  private final Replay pipeline = new Replay(Settings.defaults(), this::add, this::add);
  private long nowMillis = NOON.toEpochMilli();

  @ParameterizedTest
  @ValueSource(strings = {"PT3M", "PT5H", "P3D", "P25D"})
  void eachNodeIsCountedOnceHoweverLateAndOftenItReports(Duration gap) {
    deliver(Duration.ZERO, sample(0, HOUR), sample(1, HOUR / 2));
    assertCounted(1.5);

    deliver(gap, sample(2, HOUR / 4), sample(2, HOUR));
    assertCounted(2.5);
    close();
    open();

    deliver(gap, sample(1, HOUR), sample(2, HOUR));
    assertCounted(3);
    assertThat(report().getState()).isEqualTo(RunState.FINISHED);

    deliver(gap, sample(0, HOUR / 2));
    assertCounted(3);
    assertThat(report().getState()).isEqualTo(RunState.FINISHED);
    assertThat(report().getUnrecorded()).isEmpty();
  }

  @Test
  void aRunThatTheFirstReleaseClosedEmptyGetsItsHours() {
    JobReport empty = Results.finished("a");
    empty.setNodes(1);
    empty.setCoreHours(Results.hours(0, 0, 0));
    add(Results.snapshot(1, empty));

    deliver(Duration.ofDays(2), sample(0, HOUR), sample(1, HOUR), sample(2, HOUR));

    assertCounted(3);
  }

  @Test
  void aRepeatTakesNothingFromARunThatTheFirstReleaseCounted() {
    add(Results.snapshot(1, Results.finished("a")));

    deliver(Duration.ofDays(2), sample(0, HOUR));

    assertThat(report().getCoreHours().getUsed()).isEqualTo(4);
  }

  @Test
  void retentionDeletesTheNodesTotalsWithTheirRun() {
    deliver(Duration.ZERO, sample(0, HOUR));
    assertThat(digestsKept()).isOne();
    clock.advance(Duration.ofDays(3));
    add(Results.fleet(clock.instant()));

    new Retention(Duration.ofDays(1)).step(ledger);

    assertThat(digestsKept()).isZero();
  }

  private long digestsKept() {
    return ledger.transact(
        sql -> sql.select("SELECT count(*) FROM digests").mapTo(long.class).one());
  }

  private void assertCounted(double coreHours) {
    assertThat(report().getCoreHours().getUsed()).isCloseTo(coreHours, within(1e-6));
    assertThat(report().getCalls().get(0).getCount()).isEqualTo(Math.round(coreHours * HOUR));
    assertThat(capacity(Map.of()).total().coreHours().getUsed()).isCloseTo(coreHours, within(1e-5));
    assertThat(capacity(Map.of()).total().runs()).isOne();
    assertThat(sum("mpi_core_seconds_total")).isCloseTo(coreHours * HOUR, within(1e-3));
    assertThat(sum("mpi_runs_ended_total")).isOne();
  }

  private JobReport report() {
    return queries.job("a", 0).orElseThrow().report();
  }

  private void deliver(Duration after, Sample... samples) {
    nowMillis += after.toMillis();
    for (Sample sample : samples) {
      sample.setAgeMillis(nowMillis - sample.getWallMillis());
      pipeline.accept(sample, nowMillis);
    }
    nowMillis += Duration.ofMinutes(3).toMillis();
    pipeline.advanceTo(nowMillis);
  }

  private static Sample sample(int node, long seconds) {
    long nanos = Duration.ofSeconds(seconds).toNanos();
    var rank =
        RankSample.newBuilder()
            .setRank(node)
            .setPid(1)
            .setPhase(seconds == HOUR ? RankPhase.EXITED : RankPhase.RUNNING)
            .setStartedNanos(0)
            .setInitEnteredNanos(0)
            .setInitLeftNanos(0L)
            .setElapsedNanos(nanos);
    var run =
        RunSample.newBuilder()
            .setIdentity(RunIdentity.newBuilder().setRunId("a").setUid(1000).build())
            .setSoftware(Software.newBuilder().build())
            .setWorldSize(3)
            .setRanks(List.of(rank.build()))
            .setCalls(List.of(new CallTotal("MPI_Send", seconds, 0L, 0L)))
            .setNode(NodeFacts.newBuilder().setCores(1).build())
            .setLast(seconds == HOUR)
            .build();
    long wallMillis = NOON.plusSeconds(seconds - HOUR).toEpochMilli();
    return new Sample("test", "n" + node, 1L, seconds, nanos, wallMillis, 0L, 10_000, run);
  }
}
