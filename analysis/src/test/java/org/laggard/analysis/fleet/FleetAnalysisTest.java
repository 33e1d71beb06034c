package org.laggard.analysis.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.schemas.FindingKind.BAD_NODE;
import static org.laggard.schemas.FindingKind.SLOW_IO;
import static org.laggard.schemas.FindingKind.SLOW_TRANSFER;
import static org.laggard.schemas.FindingKind.STRAGGLER;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.laggard.analysis.model.Settings;
import org.laggard.schemas.CallRow;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.FleetSnapshot;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.NodeCleared;
import org.laggard.schemas.RunIdentity;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.RunState;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Startup;
import org.laggard.schemas.state.FleetMemory;

class FleetAnalysisTest {
  private final FleetAnalysis fleet = new FleetAnalysis(Settings.defaults());
  private final FleetMemory memory = FleetAnalysis.newMemory();
  private Instant now = Instant.parse("2026-12-25T10:00:00Z");
  private int runs;

  private RunSnapshot healthy(String application, int nodes) {
    now = now.plusSeconds(10);
    var report = new JobReport();
    report.setRunId("run-" + ++runs);
    report.setJob("job-" + runs);
    report.setIdentity(RunIdentity.newBuilder().setRunId(report.getRunId()).setUid(1000).build());
    report.setApplication(application);
    report.setNodes(nodes);
    report.setState(RunState.FINISHED);
    report.setComplete(true);
    report.setStartedAt(now.minusSeconds(9));
    report.setUpdatedAt(now);
    report.setWallSeconds(9);
    report.setStartup(Startup.newBuilder().build());
    report.setCalls(List.of(new CallRow("MPI_Barrier", 1L, 0L, 0.0, 0.0)));
    report.setFindings(List.of());
    return new RunSnapshot(
        1L,
        report,
        List.of(),
        List.of("n1", "n2", "n3", "n4").subList(0, nodes),
        List.of(),
        0L,
        List.of());
  }

  private RunSnapshot faulty(String application, int nodes, FindingKind kind, String... hosts) {
    RunSnapshot snapshot = healthy(application, nodes);
    var finding =
        new Finding(
            "f" + runs,
            kind,
            Severity.WARNING,
            List.of(hosts),
            List.of(),
            "",
            List.of(),
            List.of(),
            "",
            2.0,
            null,
            now,
            null,
            List.of());
    snapshot.getReport().setFindings(List.of(finding));
    snapshot.getReport().setComplete(false);
    snapshot.setStrikes(List.of(finding.getId()));
    return snapshot;
  }

  private RunSnapshot resolved(RunSnapshot snapshot) {
    snapshot.getReport().getFindings().get(0).setResolvedAt(now);
    return snapshot;
  }

  private FleetSnapshot hear(RunSnapshot... snapshots) {
    for (RunSnapshot snapshot : snapshots) {
      fleet.accept(memory, snapshot);
    }
    return fleet.tick(memory, now.toEpochMilli());
  }

  private RunSnapshot[] threeJobsBlamingN1(int nodes) {
    return List.of("wrf", "lmp", "vasp").stream()
        .map(application -> resolved(faulty(application, nodes, STRAGGLER, "n1")))
        .toArray(RunSnapshot[]::new);
  }

  @Test
  void namesAHostThatUnrelatedJobsBlame() {
    FleetSnapshot snapshot = hear(threeJobsBlamingN1(4));

    assertThat(snapshot.getFindings())
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.getKind()).isEqualTo(BAD_NODE);
              assertThat(finding.getHosts()).containsExactly("n1");
              assertThat(finding.getCoreHoursLost()).isEqualTo(6);
            });
    assertThat(snapshot.getExplained()).hasSize(3);
  }

  @Test
  void staysQuietOnOneBadApplicationWhoeverRunsIt() {
    for (int uid = 0; uid < 6; uid++) {
      RunSnapshot snapshot = faulty("wrf", 4, STRAGGLER, "n1");
      snapshot.getReport().getIdentity().setUid(uid);
      assertThat(hear(snapshot, snapshot).getFindings()).isEmpty();
    }
  }

  @Test
  void staysQuietOnFindingsThatTheirApplicationsAccountFor() {
    RunSnapshot[] jobs = threeJobsBlamingN1(4);
    List.of(jobs).forEach(job -> job.setStrikes(List.of()));

    assertThat(hear(jobs).getFindings()).isEmpty();
  }

  @Test
  void clearsAHostAfterThreeHealthyJobsAndNotOneRepeated() {
    hear(threeJobsBlamingN1(4));
    RunSnapshot first = healthy("wrf", 4);
    assertThat(hear(first, first, first, healthy("wrf", 4)).getFindings()).hasSize(1);

    assertThat(hear(healthy("wrf", 4)).getFindings()).isEmpty();
  }

  @Test
  void keepsAHostClearedWhileOldFindingsAreRepeated() {
    RunSnapshot[] jobs = threeJobsBlamingN1(4);
    hear(jobs);

    fleet.accept(memory, new NodeCleared("n1"), now.toEpochMilli());

    assertThat(hear(jobs).getFindings()).isEmpty();
    assertThat(hear(threeJobsBlamingN1(4)).getFindings()).hasSize(1);
  }

  @Test
  void makesOneFindingOfManyJobsSlowingAtOnceAndResolvesIt() {
    RunSnapshot[] jobs = {
      faulty("wrf", 4, SLOW_IO), faulty("lmp", 1, SLOW_IO), faulty("vasp", 4, SLOW_IO, "n3")
    };

    FleetSnapshot snapshot = hear(jobs);

    assertThat(snapshot.getFindings()).extracting(Finding::getKind).containsExactly(SLOW_IO);
    assertThat(snapshot.getFindings().get(0).getHosts()).isEmpty();
    assertThat(snapshot.getExplained()).hasSize(3);
    assertThat(hear(resolved(jobs[0]), resolved(jobs[1])).getFindings()).isEmpty();
  }

  @Test
  void blamesTheHostAndNotTheFabricWhenAllPointAtOneLink() {
    FleetSnapshot snapshot =
        hear(
            faulty("wrf", 4, SLOW_TRANSFER, "n2"),
            faulty("lmp", 4, SLOW_TRANSFER, "n2"),
            faulty("vasp", 4, SLOW_TRANSFER, "n2"));

    assertThat(snapshot.getFindings()).extracting(Finding::getKind).containsExactly(BAD_NODE);
  }

  @Test
  void namesTheSwitchOfTwoHostsThatTwoJobsBlame() {
    RunSnapshot[] jobs = {
      faulty("wrf", 4, SLOW_TRANSFER, "n1"),
      faulty("lmp", 4, SLOW_TRANSFER, "n2"),
      faulty("vasp", 4, SLOW_TRANSFER)
    };
    jobs[0].setSwitches(List.of("s1"));
    jobs[1].setSwitches(List.of("s1"));
    jobs[2].setSwitches(List.of("s7"));

    assertThat(hear(jobs[0], jobs[1]).getFindings())
        .extracting(Finding::getSwitches)
        .containsExactly(List.of("s1"));
    assertThat(hear(jobs).getExplained()).hasSize(2);
  }

  @Test
  void namesTheOneSwitchThatAllSlowJobsUse() {
    List<String> applications = List.of("wrf", "lmp", "vasp");
    FleetSnapshot snapshot = null;
    for (String application : applications) {
      RunSnapshot job = faulty(application, 4, SLOW_TRANSFER);
      job.setSwitches(List.of("s4", "of-" + application));
      snapshot = hear(job);
    }

    assertThat(snapshot.getFindings())
        .singleElement()
        .matches(finding -> finding.getSummary().contains("switch s4 or its uplink"));
  }

  @Test
  void seesNoIncidentInSlowdownsFarApart() {
    for (String application : List.of("wrf", "lmp", "vasp")) {
      now = now.plusSeconds(200);
      assertThat(hear(faulty(application, 4, SLOW_TRANSFER)).getFindings()).isEmpty();
    }
  }

  @Test
  void needsMoreSlowJobsWhereTheyOftenSlowDownByThemselves() {
    for (int job = 0; job < 60; job++) {
      now = now.plusSeconds(600);
      assertThat(hear(faulty("own" + job, 4, SLOW_IO)).getFindings()).isEmpty();
    }

    assertThat(hear(faulty("wrf", 4, SLOW_IO), faulty("lmp", 4, SLOW_IO)).getFindings()).isEmpty();
    assertThat(hear(slowedAtOnce(4)).getFindings()).hasSize(1);
  }

  @Test
  void needsMoreSlowJobsOnALargeClusterFromItsFirstHour() {
    for (int job = 0; job < 150; job++) {
      RunSnapshot starting = healthy("wrf", 4);
      starting.getReport().setState(RunState.RUNNING);
      starting.getReport().setComplete(false);
      assertThat(FleetAnalysis.matters(starting)).isTrue();
      hear(starting);
    }

    assertThat(hear(slowedAtOnce(3)).getFindings()).isEmpty();
    assertThat(hear(slowedAtOnce(3)).getFindings()).hasSize(1);
  }

  @Test
  void doesNotTakeOneIncidentForTheNorm() {
    assertThat(hear(slowedAtOnce(15)).getFindings()).hasSize(1);
    now = now.plusSeconds(1000);
    assertThat(hear().getFindings()).isEmpty();

    assertThat(hear(slowedAtOnce(3)).getFindings()).hasSize(1);
  }

  @Test
  void needsMoreStrikesOfAKindThatJobsOftenHoldAgainstSoundHosts() {
    for (int job = 0; job < 500; job++) {
      hear(healthy("wrf", 4), resolved(faulty("wrf", 4, STRAGGLER, "other" + job % 400)));
      for (int more = 0; more < 5; more++) {
        hear(healthy("wrf", 4));
      }
    }
    assertThat(hear(threeJobsBlamingN1(4)).getFindings()).isEmpty();
    hear(resolved(faulty("a", 4, STRAGGLER, "n3")), resolved(faulty("b", 4, STRAGGLER, "n3")));
    assertThat(hear(resolved(faulty("c", 4, FindingKind.IMBALANCE, "n3"))).getFindings())
        .as("one of a rare kind does not make two common ones rare")
        .isEmpty();

    for (String application : List.of("a", "b", "c")) {
      hear(resolved(faulty(application, 4, FindingKind.CPU_CONTENTION, "n2")));
      hear(resolved(faulty(application, 4, STRAGGLER, "n1")));
    }
    assertThat(hear().getFindings()).flatMap(Finding::getHosts).containsExactly("n1", "n2");
  }

  private RunSnapshot[] slowedAtOnce(int jobs) {
    return Stream.generate(() -> faulty("app" + runs, 4, SLOW_IO))
        .limit(jobs)
        .toArray(RunSnapshot[]::new);
  }

  @Test
  void forgetsEverythingInTime() {
    hear(threeJobsBlamingN1(4));
    hear(faulty("wrf", 4, SLOW_IO), faulty("lmp", 4, SLOW_IO), faulty("vasp", 4, SLOW_IO));

    now = now.plus(Duration.ofDays(8));
    hear();

    memory.setVersion(0);
    assertThat(memory).isEqualTo(FleetAnalysis.newMemory());
  }
}
