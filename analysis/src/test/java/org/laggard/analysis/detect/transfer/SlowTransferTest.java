package org.laggard.analysis.detect.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.analysis.simulation.Verdicts.none;
import static org.laggard.analysis.simulation.Verdicts.only;
import static org.laggard.schemas.FindingKind.SLOW_TRANSFER;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.laggard.analysis.simulation.SimulatedJob;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.FabricPort;
import org.laggard.schemas.Finding;
import org.laggard.schemas.Severity;

class SlowTransferTest {
  private final SimulatedJob job = new SimulatedJob(4, 1);

  @BeforeEach
  void runHealthily() {
    job.run(10);
  }

  @Test
  void blamesNobodyWithoutEvidenceAndResolves() {
    job.transferSeconds = 0.03;
    job.run(60);
    assertThat(only(job, SLOW_TRANSFER).getHosts()).isEmpty();

    job.transferSeconds = 0.0005;
    job.run(6);
    assertThat(job.open()).isEmpty();
  }

  @Test
  void neverShowsTheQuickestTransfersAsSlowerThanTheMean() {
    job.transferSeconds = 0.017; // Just above the lower edge of a histogram's bucket.
    job.run(20);

    List<Evidence> evidence = only(job, SLOW_TRANSFER).getEvidence();
    assertThat(evidence.get(1).getValue()).isLessThanOrEqualTo(evidence.get(0).getValue());
  }

  @Test
  void namesTheHostWithNoQuickRoundTrip() {
    job.nodes.forEach(node -> node.roundTripNanos = 50_000L);
    job.nodes.get(2).roundTripNanos = 8_000_000L;
    job.transferSeconds = 0.03;
    job.run(12);
    Finding finding = only(job, SLOW_TRANSFER);
    assertThat(finding.getHosts()).containsExactly("n2");
    assertThat(finding.getSeverity()).isEqualTo(Severity.WARNING);
    assertThat(finding.getEvidence())
        .extracting(Evidence::getComparedWith)
        .containsExactly("before", "before", "on the other hosts");
  }

  @Test
  void namesTheHostEvenIfItSendsNothingInSomeIntervals() {
    job.nodes.forEach(node -> node.roundTripNanos = 50_000L);
    job.transferSeconds = 0.03;
    for (int second = 0; second < 14; second++) {
      job.nodes.get(2).roundTripNanos = second % 3 == 0 ? 8_000_000L : null;
      job.run(1);
    }

    assertThat(only(job, SLOW_TRANSFER).getHosts()).containsExactly("n2");
  }

  @Test
  void doesNotLearnFromTheIntervalInWhichTheFaultBegins() {
    var young = new SimulatedJob(4, 1);
    young.intervalSeconds = 10;
    young.run(22);
    young.transferSeconds = 0.3;
    young.run(50);

    assertThat(only(young, SLOW_TRANSFER).getEvidence().get(0).getExpected()).isLessThan(0.01);
  }

  @Test
  void keepsItsNormAndItsCostWhenLooksComeAtUnevenDistances() {
    var uneven = new SimulatedJob(4, 1);
    uneven.intervalSeconds = 10;
    uneven.run(41);
    uneven.transferSeconds = 0.05;
    for (int interval : List.of(2, 5, 10, 2, 10, 5)) {
      uneven.intervalSeconds = interval;
      uneven.run(interval == 2 ? 9 : 10);
    }

    Finding finding = only(uneven, SLOW_TRANSFER);
    assertThat(finding.getEvidence().get(0).getExpected()).isLessThan(0.002);
    assertThat(finding.getCoreHoursLost() * 3600)
        .as("half of 58 s on 4 cores")
        .isBetween(80.0, 120.0);
  }

  @Test
  void isCriticalWhenAPortCountsErrors() {
    job.nodes.forEach(node -> node.gigabitsPerSecond = 200);
    job.run(2);
    job.nodes.get(1).portErrors = 500;
    job.transferSeconds = 0.03;
    job.run(12);
    Finding finding = only(job, SLOW_TRANSFER);
    assertThat(finding.getHosts()).containsExactly("n1");
    assertThat(finding.getSeverity()).isEqualTo(Severity.CRITICAL);
  }

  @Test
  void namesTheHostWithASlowPortThoughItsPortsAddUpToTheMost() {
    job.nodes.forEach(node -> node.gigabitsPerSecond = 200);
    job.nodes.get(1).gigabitsPerSecond = 50;
    job.nodes.get(1).morePorts =
        List.of(new FabricPort("mlx5_1:1", true, 400.0, 0L, 0L, false, false));
    job.transferSeconds = 0.03;
    job.run(12);
    assertThat(only(job, SLOW_TRANSFER).getHosts()).containsExactly("n1");
  }

  @Test
  void blamesNoHostForFewerPortsOrForItsEthernetCard() {
    for (int i = 0; i < job.nodes.size(); i++) {
      job.nodes.get(i).gigabitsPerSecond = 200;
      job.nodes.get(i).morePorts =
          List.of(
              new FabricPort("mlx5_1:1", i > 0, 200.0, 0L, 0L, false, false),
              new FabricPort("mlx5_2:1", true, i == 1 ? 25.0 : 100.0, 0L, 0L, true, false));
    }
    job.transferSeconds = 0.03;
    job.run(12);
    assertThat(only(job, SLOW_TRANSFER).getHosts()).isEmpty();
  }

  @Test
  void suspectsTheOneHostWhoseErrorCounterIsFullButOnlyOnceTransfersAreSlow() {
    job.nodes.get(1).morePorts =
        List.of(new FabricPort("mlx5_1:1", true, 200.0, 255L, 0L, false, true));
    job.run(20);
    assertThat(job.findings()).isEmpty();
    job.transferSeconds = 0.03;
    job.run(12);
    Finding finding = only(job, SLOW_TRANSFER);
    assertThat(finding.getHosts()).containsExactly("n1");
    assertThat(finding.getSeverity()).isEqualTo(Severity.WARNING);
  }

  @Test
  void comparesAJobThatIsSlowFromItsStartWithEarlierRuns() {
    job.restart();
    job.transferSeconds = 0.03;
    job.run(13);
    assertThat(only(job, SLOW_TRANSFER).getSummary()).contains("in earlier runs");
    assertThat(only(job, SLOW_TRANSFER).getEvidence())
        .extracting(Evidence::getComparedWith)
        .containsOnly("in earlier runs");

    job.restart();
    job.run(13);
    only(job, SLOW_TRANSFER);
  }

  @Test
  void staysQuietOnLateSenders() {
    job.rotatingSeconds = 0.1;
    job.run(40);
    none(job);
  }

  @Test
  void staysQuietOnLargerMessages() {
    job.bytes *= 60;
    job.transferSeconds *= 60;
    job.run(40);
    none(job);
  }
}
