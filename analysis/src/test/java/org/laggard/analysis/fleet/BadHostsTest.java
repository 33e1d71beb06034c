package org.laggard.analysis.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.laggard.analysis.model.Settings;
import org.laggard.analysis.simulation.SimulatedJob;
import org.laggard.analysis.simulation.SimulatedNode;
import org.laggard.schemas.Finding;
import org.laggard.schemas.ProcessState;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.state.FleetMemory;

/** Which faults, in three applications on the same three hosts, make one of those a bad node. */
class BadHostsTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void notAnUnevenFirstRank(int ranksEach) {
    assertThat(convicted(ranksEach, (job, turn) -> slow(job, List.of(0)))).isEmpty();
  }

  @Test
  void notOneRankOfSeveralThatBecomesSlow() {
    assertThat(convicted(2, (job, turn) -> slowLater(job, List.of(2 + turn % 2)))).isEmpty();
  }

  @Test
  void notWorkThatIsUnevenAcrossTheEdgeOfAHost() {
    assertThat(convicted(4, (job, turn) -> slow(job, List.of(0, 1, 2, 3, 4)))).isEmpty();
  }

  @Test
  void notADeadlock() {
    assertThat(
            convicted(
                2,
                (job, turn) -> {
                  job.run(5);
                  job.all(rank -> rank.waitsFor("MPI_Recv", rank.sample.getRank() == 0 ? 1 : 0));
                  job.standStill(20);
                }))
        .isEmpty();
  }

  @Test
  void notABreakpoint() {
    assertThat(convicted(1, (job, turn) -> hold(job, ProcessState.STOPPED, 20))).isEmpty();
  }

  @Test
  void notRanksThatTheirOwnerBoundToOneCore() {
    assertThat(convicted(2, (job, turn) -> delay(job, List.of(0, 1)))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2})
  void aHostOnWhichEveryRankIsSlow(int host) {
    assertThat(convicted(2, (job, turn) -> slow(job, job.ranksOn(host))))
        .containsExactly("n" + host);
    assertThat(convicted(2, (job, turn) -> slowLater(job, job.ranksOn(host))))
        .containsExactly("n" + host);
  }

  @Test
  void aSlowHostOfOneRankEvenIfOneOfTheJobsHasItsFirstRankThere() {
    BiConsumer<SimulatedJob, Integer> inTurn =
        (job, turn) -> {
          job.nodes.set(turn, new SimulatedNode("slow"));
          slow(job, List.of(turn));
        };

    assertThat(convicted(1, inTurn)).containsExactly("slow");
  }

  @Test
  void aStrayProcessBesideTheFirstRank() {
    assertThat(convicted(2, (job, turn) -> delay(job, List.of(0)))).containsExactly("n0");
  }

  @Test
  void aMountThatHangs() {
    assertThat(convicted(2, (job, turn) -> hold(job, ProcessState.DISK_WAIT, 310)))
        .containsExactly("n0");
  }

  private static void slow(SimulatedJob job, List<Integer> ranks) {
    ranks.forEach(rank -> job.rank(rank).workSeconds *= 2);
    job.run(20);
  }

  private static void slowLater(SimulatedJob job, List<Integer> ranks) {
    job.run(10);
    slow(job, ranks);
  }

  private static void delay(SimulatedJob job, List<Integer> ranks) {
    for (int rank : ranks) {
      job.rank(rank).delayed = 0.5;
      job.rank(rank).sample.setAllowedCpus("3");
    }
    job.run(20);
  }

  private static void hold(SimulatedJob job, ProcessState ofRankOne, int seconds) {
    job.run(5);
    job.all(rank -> rank.waitsInCollective("MPI_Barrier", 9));
    job.rank(1).stuckIn = null;
    job.rank(1).becomes(ofRankOne);
    job.standStill(seconds);
  }

  private static List<String> convicted(int ranksEach, BiConsumer<SimulatedJob, Integer> fault) {
    var fleet = new FleetAnalysis(Settings.defaults());
    FleetMemory memory = FleetAnalysis.newMemory();
    long nowMillis = 0;
    for (int turn = 0; turn < 3; turn++) {
      var job = new SimulatedJob(3, ranksEach);
      job.application = "application" + turn;
      fault.accept(job, turn);
      assertThat(job.open()).hasSize(1);
      RunSnapshot snapshot = job.snapshot();
      fleet.accept(memory, snapshot);
      nowMillis = snapshot.getVersion();
    }
    return fleet.tick(memory, nowMillis).getFindings().stream()
        .map(Finding::getHosts)
        .flatMap(List::stream)
        .toList();
  }
}
