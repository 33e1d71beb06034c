package org.laggard.server.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static org.laggard.server.fixtures.Results.NOON;
import static org.laggard.server.fixtures.Results.finished;
import static org.laggard.server.fixtures.Results.heard;
import static org.laggard.server.fixtures.Results.hours;
import static org.laggard.server.fixtures.Results.running;
import static org.laggard.server.fixtures.Results.snapshot;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.laggard.alerts.metrics.Readings;
import org.laggard.report.api.Capacity;
import org.laggard.schemas.CoreHours;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.NodeHeard;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.RunState;
import org.laggard.server.fixtures.WithLedger;

class TotalsTest extends WithLedger {
  private static final String CORE_SECONDS = "mpi_core_seconds_total";

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5})
  void underAnyRepetitionDelayAndRestartCountersNeverFallAndEndExact(long seed) {
    var random = new Random(seed);
    List<RunSnapshot> stream = new ArrayList<>();
    for (int version = 1; version <= 10; version++) {
      for (String runId : List.of("a", "b", "c")) {
        double useful = version * random.nextDouble();
        double stall = version == 10 ? 0 : (version - useful) * random.nextDouble();
        stream.add(spent(runId, version, hours(useful, version - useful - stall, stall)));
      }
    }
    stream.addAll(List.copyOf(stream));
    Collections.shuffle(stream, random);

    Map<Long, Double> highest = new HashMap<>();
    for (RunSnapshot snapshot : stream) {
      add(snapshot);
      if (random.nextInt(20) == 0) {
        close();
        open();
      }
      for (Readings.Series series : ReadingsReader.of(ledger).counters()) {
        assertThat(series.value()).isGreaterThanOrEqualTo(highest.getOrDefault(series.id(), 0.0));
        highest.put(series.id(), series.value());
      }
    }

    assertThat(sum(CORE_SECONDS)).isCloseTo(30 * 3600, within(1e-6));
    assertThat(sum("mpi_startup_seconds_count")).isEqualTo(6);
    Capacity.Usage total = capacity(Map.of()).total();
    assertThat(total.runs()).isEqualTo(3);
    assertThat(total.coreHours().getUsed()).isCloseTo(30, within(1e-5));
    assertThat(total.coreHours().getStall()).isZero();
  }

  @Test
  void timeThatMovesToAnotherCauseIsCaughtUpAsTheRunGoesOn() {
    add(
        spent("a", 1, hours(0, 2, 0)),
        spent("a", 2, hours(0, 0, 3)),
        spent("a", 3, hours(0, 2, 3)));

    assertThat(series(CORE_SECONDS))
        .anyMatch(line -> line.endsWith("cause=\"communication\",} 7200.0"))
        .anyMatch(line -> line.endsWith("cause=\"stall\",} 10800.0"));
  }

  @Test
  void suspendedTimeIsACauseOfItsOwn() {
    CoreHours hours = CoreHours.newBuilder().setUsed(3).setUseful(1).setSuspended(2).build();
    add(spent("a", 1, hours));

    assertThat(series(CORE_SECONDS))
        .anyMatch(line -> line.endsWith("cause=\"suspended\",} 7200.0"));
    assertThat(capacity(Map.of()).total().coreHours().getSuspended()).isCloseTo(2, within(1e-5));
  }

  @Test
  void aRunIsSpreadOverTheDaysItRan() {
    JobReport report = finished("a");
    report.setStartedAt(NOON.minus(Duration.ofHours(18)));
    report.setWallSeconds(18 * 3600);
    report.setCoreHours(hours(18, 0, 0));
    add(snapshot(1, report));

    assertThat(capacity(Map.of()).days())
        .extracting(
            day -> day.day().toString(),
            day -> day.usage().runs(),
            day -> day.usage().coreHours().getUsed())
        .containsExactly(tuple("2026-03-09", 1L, 6.0), tuple("2026-03-10", 0L, 12.0));
  }

  @Test
  void groupsByMostLostFoldsTheRestAndFilters() {
    JobReport launching = running("a");
    launching.setState(RunState.LAUNCHING);
    launching.setApplication(null);
    add(snapshot(1, launching), snapshot(2, finished("a")));
    for (int lost = 2; lost <= 3; lost++) {
      JobReport report = finished("lost-" + lost);
      report.setApplication("app-" + lost);
      report.getIdentity().setAccount(null);
      report.setCoreHours(hours(1, lost, 0));
      add(snapshot(1, report));
    }

    assertThat(names(Map.of())).containsExactly("app-3", "app-2", "wrf");
    assertThat(names(Map.of("by", "account"))).containsExactly(null, "climate");
    assertThat(names(Map.of("account", "climate"))).containsExactly("wrf");
    assertThat(capacity(Map.of("limit", "1")).rest().coreHours().getUsed()).isEqualTo(7);
  }

  @Test
  void theObservedShareCountsSilenceAndNotTheTimeAfterAGoodbye() {
    NodeHeard goodbye = heard("n1", NOON);
    goodbye.getHeartbeat().setLeaving(true);
    add(
        heard("n1", NOON.minusSeconds(3600)),
        goodbye,
        goodbye,
        heard("n1", NOON.plusSeconds(7200)));
    add(snapshot(1, finished("a")));

    assertThat(capacity(Map.of()).observed()).isEqualTo(new Capacity.Observed(8, 0, 0.5));
    assertThat(capacity(Map.of("user", "nobody")).observed().share()).isEqualTo(0.5);
    assertThat(sum("mpi_node_core_seconds_total")).isEqualTo(8 * 3600);
  }

  @Test
  void withNothingRecordedRatiosAreUnknown() {
    assertThat(capacity(Map.of()).total().efficiency()).isNull();
    assertThat(capacity(Map.of()).observed().share()).isNull();
    assertThat(queries.cluster().efficiency()).isNull();
  }

  @Test
  void figuresThatAreNoNumbersSpoilNoTotal() {
    add(spent("a", 1, hours(Double.NaN, -5, Double.POSITIVE_INFINITY)), snapshot(1, finished("b")));

    assertThat(sum(CORE_SECONDS)).isEqualTo(4 * 3600);
    assertThat(capacity(Map.of()).total().coreHours().getUsed()).isEqualTo(4);
  }

  @Test
  void smallRunsTakeOnlyHalfTheLabelValuesAndTheRestIsFoldedWithoutLoss() {
    ledger.write(
        batch -> {
          for (int i = 0; i < 300; i++) {
            JobReport report = finished("small-" + i);
            report.setApplication("test-" + i);
            batch.add(snapshot(1, report));
          }
        });
    add(spent("large", 1, hours(1000, 0, 0)));

    assertThat(series(CORE_SECONDS))
        .hasSize((Labels.APPLICATIONS / 2 + 2) * Causes.NAMES.size())
        .anyMatch(line -> line.contains("application=\"other\""))
        .anyMatch(line -> line.contains("application=\"wrf\""));
    assertThat(sum(CORE_SECONDS)).isEqualTo((300 * 4 + 1000) * 3600);
  }

  private List<String> names(Map<String, String> query) {
    return capacity(query).groups().stream().map(Capacity.Group::name).toList();
  }

  private static RunSnapshot spent(String runId, long version, CoreHours hours) {
    JobReport report = running(runId);
    report.setCoreHours(hours);
    return snapshot(version, report);
  }
}
