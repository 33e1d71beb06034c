package org.laggard.analysis.detect.slowlaunch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.laggard.analysis.simulation.FakeLaunch.NEVER;
import static org.laggard.schemas.Launcher.INTEL_HYDRA;
import static org.laggard.schemas.Launcher.MPICH_HYDRA;
import static org.laggard.schemas.Launcher.OPEN_MPI_5;
import static org.laggard.schemas.Launcher.SRUN;

import org.junit.jupiter.api.Test;
import org.laggard.analysis.model.Suspicion;
import org.laggard.analysis.simulation.FakeLaunch;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.HostTimeline;
import org.laggard.schemas.Launcher;
import org.laggard.schemas.Severity;

class SlowLaunchTest {
  /** Hosts a and b, reached at once, whose tasks start at the given time. */
  private static FakeLaunch twoPromptHosts(Launcher launcher, int tasks, double started) {
    var launch =
        new FakeLaunch(launcher, tasks).hop("root", "a", 0.1, 0.2).hop("root", "b", 0.1, 0.2);
    return Double.isNaN(started) ? launch : launch.task("a", 0, started).task("b", 1, started);
  }

  private static Suspicion only(FakeLaunch.Judged assessment) {
    assertThat(assessment.suspicions())
        .extracting(Suspicion::kind)
        .containsExactly(FindingKind.SLOW_LAUNCH);
    return assessment.suspicions().get(0);
  }

  @Test
  void blamesAParentThatPausesAndMarksTheEdgeBelowIt() {
    var found =
        twoPromptHosts(INTEL_HYDRA, 4, 0.3)
            .hop("root", "parent", 0.1, 0.2)
            .hop("parent", "child", 40.2, 40.3)
            .task("parent", 2, 40.5)
            .task("child", 3, 40.4)
            .at(41);

    assertThat(only(found).hosts()).containsExactly("parent");
    assertThat(only(found).advice()).contains("I_MPI_HYDRA_BRANCH_COUNT=0");
    assertThat(found.startup().getLaunchSeconds()).isEqualTo(40.5);
    assertThat(found.startup().getTimeline())
        .filteredOn(HostTimeline::getSlow)
        .extracting(HostTimeline::getHost)
        .containsExactly("child");
    assertThat(found.lessons()).isEmpty();
  }

  @Test
  void comparesADaemonsStepWithTheSameStepElsewhere() {
    var launch = new FakeLaunch(MPICH_HYDRA, 3);
    launch.hop("root", "a", 0.1, 1.1).hop("root", "b", 0.1, 1.1).hop("root", "c", 0.1, 1.1);
    launch.task("a", 0, 1.2).task("b", 1, 1.2).task("c", 2, 9.1);

    assertThat(only(launch.at(10)).evidence())
        .extracting(Evidence::getName, Evidence::getComparedWith)
        .containsExactly(
            tuple("daemon to process start", "for the typical host"),
            tuple("launch", "allowed for a job of this size"));
    assertThat(only(launch.at(10)).evidence().get(0).getExpected()).isEqualTo(0.1);
  }

  @Test
  void namesAStuckParentBeforeItsFirstHop() {
    var launch = twoPromptHosts(INTEL_HYDRA, 4, NEVER).hop("root", "parent", 0.1, 0.2);
    launch.part("parent").setExpectsHops(true);

    assertThat(launch.at(1).suspicions()).isEmpty();
    assertThat(only(launch.at(12)).severity()).isEqualTo(Severity.WARNING);
    assertThat(only(launch.at(12)).hosts()).containsExactly("parent");
  }

  @Test
  void blamesAParentAllOfWhoseHopsAreSlow() {
    var launch = twoPromptHosts(OPEN_MPI_5, 5, NEVER).hop("root", "parent", 0.1, 0.2);
    launch.hop("parent", "c", 0.3, 5).hop("parent", "d", 0.3, 5);

    assertThat(only(launch.at(5.1)).hosts()).containsExactly("parent");
    assertThat(only(launch.at(5.1)).advice()).contains("plm_ssh_no_tree_spawn");
  }

  @Test
  void blamesASlowLeafAndNotTheHostsThatWaitedForIt() {
    var launch = twoPromptHosts(OPEN_MPI_5, 3, 4.3).hop("root", "c", 0.1, 4.1).task("c", 2, 4.3);

    assertThat(only(launch.at(5)).hosts()).containsExactly("c");
    assertThat(launch.at(70).suspicions()).isEmpty();
  }

  @Test
  void blamesTheHopThatFailedAndNotThoseKilledWithTheLaunch() {
    var found =
        twoPromptHosts(OPEN_MPI_5, 4, NEVER)
            .failedHop("down", 0.3)
            .failedHop("killed", 0.35)
            .ended(0.4, 1)
            .at(1);

    assertThat(only(found).hosts()).containsExactly("down");
    assertThat(found.startup().getMissingHosts()).containsExactly("down", "killed");
    assertThat(found.startup().getLaunchSeconds()).isNull();
  }

  @Test
  void blamesAHostThatRefusedEvenIfAKilledHopWasSeenToEndFirst() {
    var found =
        twoPromptHosts(OPEN_MPI_5, 4, NEVER)
            .failedHop("killed", 0.3)
            .failedHop("down", 0.31)
            .unanswered()
            .ended(0.4, 1)
            .at(1);

    assertThat(only(found).hosts()).containsExactly("down");
  }

  @Test
  void namesADaemonThatStartsNothing() {
    var launch = twoPromptHosts(MPICH_HYDRA, 3, 0.3).hop("root", "c", 0.1, 0.2);

    assertThat(only(launch.at(5)).hosts()).containsExactly("c");
  }

  @Test
  void findsALaunchThatIsSeenToStartNothing() {
    assertThat(only(twoPromptHosts(OPEN_MPI_5, 2, NEVER).at(5)).summary()).contains("no process");
  }

  @Test
  void timesProcessesThatTheProbeCannotSee() {
    var found = twoPromptHosts(OPEN_MPI_5, 1, NEVER).unseen("a", 0.3).at(30);

    assertThat(found.suspicions()).isEmpty();
    assertThat(found.startup().getLaunchSeconds()).isEqualTo(0.3);
  }

  @Test
  void takesTheLackOfAMarkForNoEvidence() {
    assertThat(twoPromptHosts(OPEN_MPI_5, 2, NEVER).unwatched().at(30).suspicions()).isEmpty();
    assertThat(twoPromptHosts(OPEN_MPI_5, 2, NEVER).unwatched().ended(20, 1).at(30).suspicions())
        .isEmpty();
    assertThat(
            twoPromptHosts(MPICH_HYDRA, 3, 0.3)
                .hop("root", "c", 0.1, 0.2)
                .unwatched()
                .at(30)
                .suspicions())
        .isEmpty();
  }

  @Test
  void staysQuietOnAHostWhoseProgramAloneIsUnseen() {
    var launch = twoPromptHosts(MPICH_HYDRA, 3, 0.3).hop("root", "c", 0.1, 0.2).unseen("c", 0.3);

    assertThat(launch.at(30).suspicions()).isEmpty();
  }

  @Test
  void staysQuietOnAnUnseenTaskAfterAQuickProlog() {
    var launch = new FakeLaunch(SRUN, 1).unwatched().step("n1", "n1", 0.1, NEVER);
    launch.part("n1").setLastAliveNanos(launch.part("n1").getArrivedNanos() + 100_000_000);

    assertThat(launch.at(30).suspicions()).isEmpty();
  }

  @Test
  void staysQuietOnAHostThatWasGivenNoRank() {
    assertThat(twoPromptHosts(OPEN_MPI_5, 2, 0.3).hop("root", "idle", 0.1, 0.2).at(30).suspicions())
        .isEmpty();
  }

  @Test
  void staysQuietOnAHostThatWasReachedButHasNoAgent() {
    var found =
        twoPromptHosts(MPICH_HYDRA, 3, 0.3).hop("root", "c", 0.1, 0.2).withoutAgent("c").at(30);

    assertThat(found.suspicions()).isEmpty();
    assertThat(found.startup().getMissingHosts()).isEmpty();
  }

  @Test
  void blamesNoHostWhenEveryRemoteShellIsSlow() {
    var launch = new FakeLaunch(MPICH_HYDRA, 2).hop("root", "a", 0.1, 6).hop("root", "b", 0.1, 6.1);
    Suspicion found = only(launch.task("a", 0, 6.2).task("b", 1, 6.2).at(7));

    assertThat(found.hosts()).isEmpty();
    assertThat(found.advice()).contains("UseDNS");
  }

  @Test
  void findsASlowWrapperOnTheFirstJobEver() {
    var launch = new FakeLaunch(MPICH_HYDRA, 1).task("root", 0, 0.1).rank("root", 0, 3.1, 3.1, 3.2);

    assertThat(only(launch.at(4)).summary()).contains("wrapper script");
  }

  @Test
  void holdsALaunchToEarlierOnesOfItsSizeOnly() {
    FakeLaunch.Judged quick = twoPromptHosts(MPICH_HYDRA, 2, 0.3).at(1);

    assertThat(twoPromptHosts(MPICH_HYDRA, 2, 2.4).at(3).suspicions()).isEmpty();
    assertThat(twoPromptHosts(MPICH_HYDRA, 2, 2.4).afterThreeRunsLike(quick).at(3).suspicions())
        .hasSize(1);
    assertThat(twoPromptHosts(INTEL_HYDRA, 2, 2.4).afterThreeRunsLike(quick).at(3).suspicions())
        .isEmpty();
  }

  @Test
  void doesNotCountSrunsWaitInTheQueue() {
    assertThat(new FakeLaunch(SRUN, 1).at(600).suspicions()).isEmpty();

    var found = new FakeLaunch(SRUN, 1).step("a", "a", 600, 600.2).task("a", 0, 600.2).at(601);
    assertThat(found.suspicions()).isEmpty();
    assertThat(found.startup().getLaunchSeconds()).isEqualTo(0.2);
  }

  @Test
  void namesANodeHeldInItsTaskProlog() {
    var launch = new FakeLaunch(SRUN, 2).step("n1", "n[1-2]", 0.1, 0.2).task("n1", 0, 0.2);

    assertThat(only(launch.step("n2", "n[1-2]", 0.1, NEVER).at(5)).hosts()).containsExactly("n2");
  }

  @Test
  void namesASilentNodeOfAStepOnlyWhileRanksWaitForIt() {
    var launch = new FakeLaunch(SRUN, 2).step("n09", "n[09-10]", 0.1, 0.2).task("n09", 0, 0.2);

    assertThat(launch.at(20).suspicions()).isEmpty();
    assertThat(only(launch.rank("n09", 0, 0.2, 0.3, NEVER).at(20)).hosts()).containsExactly("n10");
  }

  @Test
  void findsOneSlowHopAmongTenThousandHostsAndBoundsTheTimeline() {
    var launch = new FakeLaunch(INTEL_HYDRA, 10_000);
    for (int i = 0; i < 10_000; i++) {
      double started = i < 16 ? 0.1 : i < 272 ? 1.1 : i < 4368 ? 2.1 : 3.1;
      double arrived = started + (i == 9000 ? 20 : 0.9);
      launch.hop(i < 16 ? "root" : "n" + (i / 16 - 1), "n" + i, started, arrived);
      launch.task("n" + i, i, arrived + 4);
    }
    var found = launch.at(30);

    assertThat(only(found).hosts()).containsExactly("n9000");
    assertThat(found.startup().getTimeline())
        .hasSizeLessThan(300)
        .extracting(HostTimeline::getHost)
        .contains("root", "n1", "n34", "n561", "n9000");
  }

  @Test
  void survivesHopsThatFormACycle() {
    var launch = new FakeLaunch(MPICH_HYDRA, 1).hop("a", "b", 0.1, 0.2).hop("b", "a", 0.1, 0.2);

    assertThat(launch.at(1).startup().getTimeline()).hasSize(3);
  }
}
