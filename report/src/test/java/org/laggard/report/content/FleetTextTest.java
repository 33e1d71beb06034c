package org.laggard.report.content;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.laggard.report.api.Capacity;
import org.laggard.report.api.CapacityQuery;
import org.laggard.report.api.Cluster;
import org.laggard.report.api.JobFinding;
import org.laggard.report.api.Node;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Severity;

/** What is said of the cluster, its nodes and its core-hours. */
class FleetTextTest {
  private static final LocalDate DAY = LocalDate.of(2026, 3, 1);

  @Test
  void theClusterIsNotCalledHealthyWhileDataIsMissing() {
    assertThat(answer(cluster(null, 0, 0))).isEqualTo("Healthy");
    assertThat(answer(cluster(null, 2, 0))).isEqualTo("Too little data");
    assertThat(answer(cluster("The broker is away.", 0, 0))).isEqualTo("Too little data");
  }

  @Test
  void aBadNodeSpeaksForTheJobsThatItExplains() {
    var stall =
        ReportedRuns.finding(FindingKind.STALL, Severity.CRITICAL, "Rank 1 is stopped.").build();
    var bad = ReportedRuns.finding(FindingKind.BAD_NODE, Severity.CRITICAL, "n2 is bad.").build();
    var open =
        List.of(
            new JobFinding(stall, "run", "wrf", "user", bad.getId()),
            new JobFinding(bad, null, null, null, null));

    assertThat(ClusterText.verdict(cluster(null, 0, 2), open).sentence())
        .isEqualTo("Needs attention: n2 is bad.");
  }

  @Test
  void aSilentNodeIsUnknownRatherThanHealthy() {
    Node silent =
        new Node(
            "n2", Node.State.SILENT, ReportedRuns.START, 8, 8, 8, "1", 0, 0, 0, 0, 0, List.of());

    assertThat(NodeText.verdict(silent, ReportedRuns.START.plusSeconds(600)).sentence())
        .isEqualTo("Silent: It was last heard 10 min ago, so its jobs cannot be judged.");
  }

  @Test
  void capacityNamesTheLargestLossTheTrendAndWhatWasObserved() {
    var observed = new Capacity.Observed(800, 600, 0.25);
    var days =
        List.of(
            new Capacity.Day(DAY, usage(90, 10), observed),
            new Capacity.Day(DAY.plusDays(1), usage(70, 30), observed));
    var text =
        new CapacityText(
            new Capacity(
                DAY,
                DAY.plusDays(1),
                CapacityQuery.Group.USER,
                usage(160, 40),
                observed,
                List.of(),
                null,
                days,
                null,
                List.of()));

    assertThat(text.headline())
        .contains(
            "Of 200 core-hours",
            "80% went to computing",
            "was communication, at 20%, which the applications may well need")
        .doesNotContain("loss");
    assertThat(String.join(" ", text.remarks()))
        .contains("fell from 90% before 2026-03-02 to 70%", "25% of the 800 core-hours");
  }

  private static Capacity.Usage usage(double usefulHours, double communicationHours) {
    return new Capacity.Usage(1, ReportedRuns.hours(3600, usefulHours, communicationHours), null);
  }

  private static Cluster cluster(String problem, int silentNodes, int critical) {
    return new Cluster(
        "test",
        ReportedRuns.START,
        ReportedRuns.START,
        problem,
        4,
        silentNodes,
        0,
        32,
        8,
        1,
        8,
        0.9,
        critical,
        0,
        0);
  }

  private static String answer(Cluster cluster) {
    return ClusterText.verdict(cluster, List.of()).answer();
  }
}
