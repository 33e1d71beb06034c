package org.laggard.analysis.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.analysis.simulation.FakeLaunch.NEVER;
import static org.laggard.schemas.Severity.CRITICAL;
import static org.laggard.schemas.Severity.WARNING;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.laggard.analysis.fleet.FleetAnalysis;
import org.laggard.analysis.model.Settings;
import org.laggard.analysis.simulation.FakeLaunch;
import org.laggard.analysis.simulation.Replay;
import org.laggard.schemas.Finding;
import org.laggard.schemas.Launcher;
import org.laggard.schemas.RunIdentity;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.Severity;
import org.laggard.schemas.state.FleetMemory;

/** Which slow starts wake an operator, and which, under three users' jobs, make a bad node. */
class PagesAndStrikesTest {
  private static final long NOW_MILLIS = 1_800_000_000_000L;

  private static FakeLaunch twoGoodHosts() {
    return new FakeLaunch(Launcher.OPEN_MPI_4, 3)
        .hop("root", "a", 0.1, 0.2)
        .hop("root", "b", 0.1, 0.2);
  }

  private static FakeLaunch threeRanks(int lateRank, double entered) {
    FakeLaunch launch = twoGoodHosts().hop("root", "c", 0.1, 0.2);
    for (int rank = 0; rank < 3; rank++) {
      String host = List.of("a", "b", "c").get(rank);
      launch.task(host, rank, 0.3).rank(host, rank, 0.3, rank == lateRank ? entered : 0.4, entered);
    }
    return launch;
  }

  @Test
  void aRealHostThatDoesNotAnswerPagesAndIsConvicted() {
    Supplier<FakeLaunch> hanging = () -> twoGoodHosts().hop("root", "c", 0.1, NEVER).unanswered();
    Supplier<FakeLaunch> refusing = () -> twoGoodHosts().failedHop("c", 0.2).unanswered();

    assertThat(severity(hanging.get(), 6)).isEqualTo(WARNING);
    assertThat(severity(hanging.get(), 12)).isEqualTo(CRITICAL);
    assertThat(severity(refusing.get(), 12)).isEqualTo(CRITICAL);
    assertThat(convicted(hanging)).containsExactly("c");
    assertThat(convicted(() -> refusing.get().ended(0.3, 1))).containsExactly("c");
  }

  @Test
  void aMistypedNameIsItsOwnersWarning() {
    Supplier<FakeLaunch> failed = () -> twoGoodHosts().failedHop("typo", 11);
    Supplier<FakeLaunch> resolving = () -> twoGoodHosts().hop("root", "typo", 0.1, NEVER);

    assertThat(severity(failed.get(), 600)).isEqualTo(WARNING);
    assertThat(severity(resolving.get(), 600)).isEqualTo(WARNING);
    assertThat(convicted(failed)).isEmpty();
    assertThat(convicted(resolving)).isEmpty();
  }

  @Test
  void aMistypedNamePagesOnceItsJobHasWastedEnough() {
    FakeLaunch launch = twoGoodHosts().failedHop("typo", 0.2).task("a", 0, 0.3).task("b", 1, 0.3);
    launch.part("a").setExpectedTasks(3600);

    assertThat(severity(launch, 490)).isEqualTo(WARNING);
    assertThat(severity(launch, 510)).isEqualTo(CRITICAL);
  }

  @Test
  void aRemoteShellThatNoHostAnswersIsItsOwnersWarning() {
    FakeLaunch launch = new FakeLaunch(Launcher.MPICH_HYDRA, 2);
    launch.failedHop("a", 0.2).unanswered().failedHop("b", 0.2).unanswered();

    assertThat(severity(launch, 60)).isEqualTo(WARNING);
    assertThat(convicted(() -> launch)).isEmpty();
  }

  @Test
  void aHostThatIsSlowWhereItsPeersAreQuickIsConvicted() {
    Supplier<FakeLaunch> prolog =
        () ->
            new FakeLaunch(Launcher.SRUN, 2)
                .step("a", "a,c", 0.1, 0.2)
                .task("a", 0, 0.2)
                .step("c", "a,c", 0.1, NEVER);

    assertThat(convicted(() -> twoGoodHosts().hop("root", "c", 0.1, 8))).containsExactly("c");
    assertThat(convicted(() -> threeRanks(2, 8))).containsExactly("c");
    assertThat(convicted(prolog)).containsExactly("c");
    assertThat(severity(prolog.get(), 60)).isEqualTo(WARNING);
  }

  @Test
  void aLateFirstRankOrASilentAgentCountsAgainstNoHost() {
    Supplier<FakeLaunch> silent =
        () ->
            new FakeLaunch(Launcher.SRUN, 2)
                .step("a", "a,c", 0.1, 0.2)
                .rank("a", 0, 0.2, 0.3, NEVER);

    assertThat(convicted(() -> threeRanks(0, 8))).isEmpty();
    assertThat(convicted(silent)).isEmpty();
    assertThat(severity(silent.get(), 60)).isEqualTo(WARNING);
  }

  private static Severity severity(FakeLaunch launch, double seconds) {
    return snapshot(launch, seconds, 1).getReport().getFindings().get(0).getSeverity();
  }

  private static List<String> convicted(Supplier<FakeLaunch> launches) {
    var fleet = new FleetAnalysis(Settings.defaults());
    FleetMemory memory = FleetAnalysis.newMemory();
    for (int user = 1; user <= 3; user++) {
      fleet.accept(memory, snapshot(launches.get(), 20, user));
    }
    return fleet.tick(memory, NOW_MILLIS + 5000).getFindings().stream()
        .map(Finding::getHosts)
        .flatMap(List::stream)
        .toList();
  }

  private static RunSnapshot snapshot(FakeLaunch launch, double seconds, int user) {
    List<RunSnapshot> snapshots = new ArrayList<>();
    var replay = new Replay(Settings.defaults(), snapshots::add);
    var identity = RunIdentity.newBuilder().setRunId("run" + user).setUid(user).build();
    launch.samples(seconds, identity).forEach(sample -> replay.accept(sample, NOW_MILLIS));
    replay.advanceTo(NOW_MILLIS + 1000);
    assertThat(snapshots.get(0).getReport().getFindings()).hasSize(1);
    return snapshots.get(0);
  }
}
