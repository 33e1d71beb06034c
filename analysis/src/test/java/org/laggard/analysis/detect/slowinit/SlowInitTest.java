package org.laggard.analysis.detect.slowinit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.analysis.simulation.FakeLaunch.NEVER;
import static org.laggard.schemas.Launcher.MPICH_HYDRA;
import static org.laggard.schemas.Launcher.SRUN;

import org.junit.jupiter.api.Test;
import org.laggard.analysis.model.Suspicion;
import org.laggard.analysis.simulation.FakeLaunch;
import org.laggard.schemas.FindingKind;

class SlowInitTest {
  private final FakeLaunch launch =
      new FakeLaunch(MPICH_HYDRA, 2).task("root", 0, 0.1).task("root", 1, 0.1);

  private static Suspicion only(FakeLaunch.Judged assessment) {
    assertThat(assessment.suspicions())
        .extracting(Suspicion::kind)
        .containsExactly(FindingKind.SLOW_INIT);
    return assessment.suspicions().get(0);
  }

  @Test
  void namesARankThatIsStillAwaited() {
    launch.rank("root", 0, 0.1, 0.2, NEVER);

    assertThat(launch.at(1).suspicions()).isEmpty();
    assertThat(only(launch.at(3)).ranks()).containsExactly(1);
  }

  @Test
  void namesTheRankWhoseOwnWrapperWasSlow() {
    launch.rank("root", 0, 0.1, 0.2, 4.3).rank("root", 1, 4.1, 4.2, 4.3);

    assertThat(only(launch.at(5)).ranks()).containsExactly(1);
    assertThat(only(launch.at(5)).evidence().get(0).getComparedWith())
        .isEqualTo("for the typical rank");
  }

  @Test
  void blamesNoRankWhenAllAreSlow() {
    launch.rank("root", 0, 0.1, 0.2, 15.2).rank("root", 1, 0.1, 0.2, 15.2);

    assertThat(only(launch.at(16)).ranks()).isEmpty();
    assertThat(only(launch.at(16)).summary()).contains("inside the call");
    assertThat(only(launch.at(16)).evidence().get(0).getComparedWith()).startsWith("allowed");
    assertThat(launch.at(16).startup().getInitSeconds()).isEqualTo(15.1);
  }

  @Test
  void staysQuietOnATaskThatTheOthersDidNotWaitFor() {
    assertThat(launch.rank("root", 0, 0.1, 0.2, 0.3).at(30).suspicions()).isEmpty();
  }

  @Test
  void leavesAHostThatTheLaunchMadeLateToTheLaunchFinding() {
    var late = new FakeLaunch(MPICH_HYDRA, 2).hop("root", "a", 0.1, 0.2).hop("root", "b", 0.1, 8);
    late.rank("a", 0, 0.3, 0.4, 8.4).rank("b", 1, 8.1, 8.2, 8.4);

    assertThat(late.at(9).suspicions())
        .extracting(Suspicion::kind)
        .containsExactly(FindingKind.SLOW_LAUNCH);
  }

  @Test
  void keepsToTheLaunchFindingUntilTheLateHostsRecordArrives() {
    FakeLaunch held = stepThatWaitedForB().step("b", "a,b", 0.1, NEVER).lastSampled("b", 7.8);

    assertThat(held.at(8.5).suspicions())
        .extracting(Suspicion::kind)
        .containsExactly(FindingKind.SLOW_LAUNCH);
  }

  @Test
  void givesAnUnheardHostTimeToReportBeforeItBlamesAllRanks() {
    assertThat(stepThatWaitedForB().at(8.5).suspicions()).isEmpty();
    assertThat(only(stepThatWaitedForB().at(12)).ranks()).isEmpty();
  }

  @Test
  void leavesALateHostWithoutAnAgentToTheLaunchFinding() {
    var late = new FakeLaunch(MPICH_HYDRA, 2).hop("root", "a", 0.1, 0.2).hop("root", "b", 0.1, 8);
    late.task("a", 0, 0.3).rank("a", 0, 0.3, 0.4, 8.4).withoutAgent("b");

    assertThat(late.at(20).suspicions())
        .extracting(Suspicion::kind)
        .containsExactly(FindingKind.SLOW_LAUNCH);
  }

  private static FakeLaunch stepThatWaitedForB() {
    return new FakeLaunch(SRUN, 2)
        .step("a", "a,b", 0.1, 0.2)
        .task("a", 0, 0.2)
        .rank("a", 0, 0.2, 0.3, 8.4);
  }
}
