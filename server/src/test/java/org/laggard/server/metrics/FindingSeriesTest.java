package org.laggard.server.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.schemas.FindingKind.BAD_NODE;
import static org.laggard.schemas.FindingKind.SLOW_TRANSFER;
import static org.laggard.schemas.FindingKind.STALL;
import static org.laggard.schemas.FindingKind.STRAGGLER;
import static org.laggard.schemas.Severity.CRITICAL;
import static org.laggard.schemas.Severity.WARNING;
import static org.laggard.server.fixtures.Results.NOON;
import static org.laggard.server.fixtures.Results.finding;
import static org.laggard.server.fixtures.Results.fleet;
import static org.laggard.server.fixtures.Results.resolved;
import static org.laggard.server.fixtures.Results.running;
import static org.laggard.server.fixtures.Results.snapshot;
import static org.laggard.server.fixtures.Results.with;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.laggard.alerts.metrics.FindingSeries;
import org.laggard.schemas.Explained;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FleetSnapshot;
import org.laggard.schemas.RunState;
import org.laggard.schemas.Severity;
import org.laggard.server.feed.Housekeeping;
import org.laggard.server.fixtures.WithLedger;
import org.laggard.server.ledger.Retention;

class FindingSeriesTest extends WithLedger {
  private static final String OPEN = "mpi_finding_open";

  private final Finding straggler = finding(STRAGGLER, WARNING, "n1", "n2");

  @Test
  void anOpenFindingHasASeriesForEachCulpritUntilItResolves() {
    add(snapshot(1, with(running("a"), straggler, finding(STALL, CRITICAL))));
    assertThat(series(OPEN))
        .containsExactly(
            OPEN
                + "{kind=\"stall\",severity=\"critical\",run_id=\"a\",host=\"\",job_id=\"job-a\",} 1.0",
            OPEN
                + "{kind=\"straggler\",severity=\"warning\",run_id=\"a\",host=\"n1\",job_id=\"job-a\",} 1.0",
            OPEN
                + "{kind=\"straggler\",severity=\"warning\",run_id=\"a\",host=\"n2\",job_id=\"job-a\",} 1.0");

    add(snapshot(2, with(running("a"), resolved(straggler))));
    assertThat(series("mpi_finding_")).isEmpty();
    assertThat(queries.openFindings()).isEmpty();
  }

  @Test
  void aFindingThatAReplayDropsAndRaisesAgainCountsOnce() {
    add(snapshot(1, with(running("a"), straggler)), snapshot(2, running("a")));
    assertThat(series(OPEN)).isEmpty();

    add(snapshot(3, with(running("a"), straggler)));
    assertThat(queries.openFindings()).hasSize(1);
    assertThat(sum("mpi_findings_total")).isEqualTo(1);
  }

  @Test
  void findingsThatDifferOnlyInRanksShareASeries() {
    Finding twin = Finding.newBuilder(straggler).setId("twin").setRanks(List.of(3)).build();
    add(snapshot(1, with(running("a"), straggler, twin)));

    assertThat(series(OPEN)).hasSize(2).doesNotHaveDuplicates();
  }

  @Test
  void theCostMovesAtOnceAndTheWordingOnlyNowAndThen() {
    add(snapshot(1, with(running("a"), straggler)));
    List<String> before = series("mpi_finding_info");
    Finding later =
        Finding.newBuilder(straggler).setSummary("Slower now.").setCoreHoursLost(2.0).build();
    add(snapshot(2, with(running("a"), later)));

    assertThat(series("mpi_finding_info")).isEqualTo(before);
    assertThat(series("mpi_finding_lost_core_seconds"))
        .hasSize(2)
        .allMatch(line -> line.endsWith(" 7200.0"));
    clock.advance(Duration.ofMinutes(6));
    assertThat(series("mpi_finding_info"))
        .hasSize(2)
        .allMatch(line -> line.contains("Slower now."));
  }

  @Test
  void theCapLeavesOutTheMildestAndSaysHowMany() {
    String[] hosts = IntStream.range(0, 50).mapToObj(i -> "n" + i).toArray(String[]::new);
    int runs = FindingSeries.MAX_SERIES / FindingSeries.HOSTS_PER_FINDING;
    ledger.write(
        batch -> {
          for (int i = 0; i < runs; i++) {
            batch.add(snapshot(1, with(running("r" + i), finding(STRAGGLER, WARNING, hosts))));
          }
        });
    add(snapshot(1, with(running("z"), finding(STALL, CRITICAL, "n1"))));

    assertThat(series(OPEN)).hasSize(FindingSeries.MAX_SERIES).anyMatch(s -> s.contains("stall"));
    assertThat(sum("laggard_finding_series_omitted")).isEqualTo(1);
  }

  @Test
  void aFleetFindingExplainsAJobsButAWarningCannotStandInForAPage() {
    Finding stall = finding(STALL, CRITICAL, "n1");
    add(snapshot(1, with(running("a"), stall)), explaining(0, stall, CRITICAL));
    assertThat(series("mpi_finding_explained")).singleElement().asString().contains("stall");
    assertThat(queries.openFindings().get(1).explainedBy()).isEqualTo("BAD_NODE-n1");

    add(explaining(1, stall, WARNING));
    assertThat(series("mpi_finding_explained")).isEmpty();
  }

  @Test
  void aFleetFindingEndsWhenALaterSnapshotLacksItEvenIfVersionsStartAfresh() {
    FleetSnapshot first = fleet(NOON, finding(SLOW_TRANSFER, CRITICAL));
    add(first, fleet(NOON.minusSeconds(5)));
    assertThat(series(OPEN)).hasSize(1);

    FleetSnapshot afresh = fleet(NOON.plusSeconds(5));
    afresh.setVersion(1);
    add(afresh);
    assertThat(series(OPEN)).isEmpty();
  }

  @Test
  void aRunThatThePipelineForgotIsClosedOnlyAfterAllElseHasFlowedForLong() {
    add(snapshot(1, with(running("a"), straggler)));
    var housekeeping = new Housekeeping(ledger, status, new Retention(Duration.ofDays(90)), clock);
    clock.advance(Duration.ofHours(5));
    housekeeping.run();

    flowFor(Duration.ofMinutes(20), housekeeping);
    assertThat(series(OPEN)).hasSize(2);

    add(snapshot(1, running("b")));
    flowFor(Duration.ofMinutes(20), housekeeping);
    assertThat(series(OPEN)).isEmpty();
    assertThat(queries.job("a", 0).orElseThrow().report().getState()).isEqualTo(RunState.LOST);
    assertThat(queries.job("b", 0).orElseThrow().report().getState()).isEqualTo(RunState.RUNNING);
    assertThat(sum("mpi_core_seconds_total")).isEqualTo(8 * 3600);
  }

  private void flowFor(Duration time, Housekeeping housekeeping) {
    clock.advance(time);
    status.heard(clock.instant());
    housekeeping.run();
  }

  private static FleetSnapshot explaining(int second, Finding ofJob, Severity severity) {
    Finding badNode = finding(BAD_NODE, severity, "n1");
    FleetSnapshot fleet = fleet(NOON.plusSeconds(second), badNode);
    fleet.setExplained(List.of(new Explained("a", ofJob.getId(), badNode.getId())));
    return fleet;
  }
}
