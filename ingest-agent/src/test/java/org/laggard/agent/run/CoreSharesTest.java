package org.laggard.agent.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.laggard.agent.FakeRank.SECOND;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.laggard.agent.FakeKernel;
import org.laggard.agent.FakeNode;
import org.laggard.agent.FakeRank;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.RunSample;

class CoreSharesTest {
  @TempDir Path directory;
  private FakeKernel kernel;
  private FakeNode node;

  @BeforeEach
  void startAgent(@TempDir Path root) throws IOException {
    kernel = new FakeKernel(root);
    node = new FakeNode(directory, kernel);
  }

  @AfterEach
  void stopAgent() throws IOException {
    node.close();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          more threads than cores   | 2   | 1 | 2  | OMP_NUM_THREADS=4      | 0-1       | 1
          one task's CPUs for all   | 128 | 1 | 64 | SLURM_CPUS_PER_TASK=64 | 0-63      | 1
          more ranks than cores     | 2   | 1 | 8  | OMP_NUM_THREADS=1      | 0-1       | 0.25
          ranks bound to one core   | 8   | 1 | 2  | OMP_NUM_THREADS=1      | 3         | 0.5
          cores to spare            | 64  | 1 | 3  | OMP_NUM_THREADS=4      | 0-63      | 4
          a rank for each core      | 4   | 2 | 4  | OMP_NUM_THREADS=1      | 0-7       | 1
          a rank for each thread    | 4   | 2 | 8  | OMP_NUM_THREADS=1      | 0-7       | 0.5
          Slurm counts threads      | 8   | 2 | 1  | SLURM_CPUS_PER_TASK=8  | 0-3,8-11  | 4
          Slurm counts cores        | 8   | 2 | 1  | SLURM_CPUS_PER_TASK=4  | 0-3,8-11  | 4
          a mask beyond the node    | 2   | 1 | 1  | OMP_NUM_THREADS=4      | 0-9999999 | 2
          """)
  void givesEachRankItsShareWhetherOrNotItWasSeenAlive(
      String why, int cores, int threads, int ranks, String setting, String mask, double share)
      throws IOException {
    kernel.cpus(cores, threads);
    for (int rank = 0; rank < ranks; rank++) {
      var seen = new FakeRank("seen", rank, "name=seen", "env." + setting).start(directory);
      kernel.process(100 + rank, seen, 4, mask);
      new FakeRank("gone", rank, "name=gone", "env." + setting, "cpus=" + mask)
          .start(directory)
          .exit();
    }

    node.stepUntil(true, () -> latest("seen", ranks) != null && latest("gone", ranks) != null);

    for (String name : new String[] {"seen", "gone"}) {
      assertThat(latest(name, ranks).getRanks())
          .allMatch(rank -> rank.getCores() == Math.max(1, (int) share))
          .extracting(RankSample::getCoreShare)
          .containsOnly(share);
    }
    assertThat(node.heartbeat().getObservedCores()).isEqualTo((int) (ranks * share));
    assertThat(node.heartbeat().getNode().getCores()).isEqualTo(cores);
  }

  @ParameterizedTest
  @CsvSource({"R, 1.5", "T, 2"})
  void sharesWithAnotherJobForAsLongAsThatRuns(char state, double share) throws IOException {
    kernel.cpus(2, 1);
    kernel.process(
        7, new FakeRank("a", 0, "name=a", "env.OMP_NUM_THREADS=2").start(directory), 2, "0-1");
    node.next();
    kernel.process(
        8, new FakeRank("b", 0, "name=b", "env.OMP_NUM_THREADS=2").start(directory), 2, "0-1");
    kernel.state(8, state, 2, 0);
    node.stepUntil(false, () -> latest("b", 1) != null);
    node.pass(10);
    node.step(true);
    assertThat(node.heartbeat().getObservedCores()).isEqualTo(2);

    node.restart();
    node.stepUntil(true, () -> latest("a", 1) != null);

    assertThat(latest("a", 1).getRanks().get(0).getCoreShare()).isCloseTo(share, within(1e-6));
  }

  @Test
  void weighsTheLaunchesOfAScriptByTheirTime() throws IOException {
    kernel.cpus(4, 1);
    new FakeRank("a", 0, "world=1", "env.OMP_NUM_THREADS=4")
        .finalizedAt(91)
        .start(directory)
        .exit();
    new FakeRank("a", 0, "world=2").finalizedAt(93).start(directory).exit();

    assertThat(node.next().getRanks().get(0).getCoreShare()).isEqualTo((4 * 1 + 1 * 3) / 4.0);
  }

  @Test
  void countsThreadsThatOpenMpBoundToCoresOfTheirOwn() throws IOException {
    kernel.cpus(8, 1);
    kernel.process(7, new FakeRank("a", 0).start(directory), 3, "4");
    kernel.state(7, 'R', 3, 30);
    for (int thread = 0; thread < 3; thread++) {
      String folder = "proc/7/task/" + (7 + thread);
      kernel.write(folder + "/schedstat", 10 * SECOND + " 0 5\n");
      kernel.write(folder + "/status", "Name:\ta\nCpus_allowed_list:\t" + (4 + thread) + "\n");
    }

    assertThat(node.next().getRanks().get(0))
        .extracting("cores", "allowedCpus")
        .containsExactly(3, "4-6");
  }

  private RunSample latest(String name, int ranks) {
    return node.runs().stream()
        .filter(run -> name.equals(run.getIdentity().getName()) && run.getRanks().size() == ranks)
        .reduce((earlier, later) -> later)
        .orElse(null);
  }
}
