package org.laggard.agent.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.agent.FakeRank.SECOND;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.laggard.agent.FakeKernel;
import org.laggard.agent.FakeNode;
import org.laggard.agent.FakeRank;
import org.laggard.schemas.ProcessState;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.RunSample;

/** One rank, process 7, which has computed for ten seconds under an imitation of the kernel. */
class ProcessStatesTest {
  private FakeKernel kernel;
  private FakeRank rank;
  private FakeNode node;

  @BeforeEach
  void startJob(@TempDir Path root, @TempDir Path directory) throws IOException {
    kernel = new FakeKernel(root);
    rank = new FakeRank("a", 0).sent(1).start(directory);
    kernel.process(7, rank, 1, "0");
    kernel.state(7, 'R', 1, 10);
    node = new FakeNode(directory, kernel);
  }

  @AfterEach
  void stopAgent() throws IOException {
    node.close();
  }

  @ParameterizedTest
  @CsvSource({
    "0::/job/step, S, job/step/cgroup.events, populated 1;frozen 1, populated 1;frozen 0",
    "5:freezer:/job/step;0::/, D, freezer/job/step/freezer.state, FROZEN, THAWED",
    "5:freezer:/;0::/job, S, unified/job/cgroup.events, populated 1;frozen 1, populated 1;frozen 0"
  })
  void countsTheTimeInAFrozenControlGroup(
      String groups, char state, String file, String frozen, String thawed) throws IOException {
    kernel.write("proc/7/cgroup", groups.replace(';', '\n') + "\n");
    kernel.state(7, state, 1, 10);
    node.next();

    kernel.write("sys/fs/cgroup/" + file, frozen.replace(';', '\n') + "\n");
    node.pass(6);
    assertThat(next().getProcessState()).isEqualTo(ProcessState.STOPPED);
    kernel.write("sys/fs/cgroup/" + file, thawed.replace(';', '\n') + "\n");
    node.pass(3);

    RunSample run = node.next();
    assertThat(run.getAllStoppedNanos()).isEqualTo(6 * SECOND);
    assertThat(run.getRanks().get(0).getProcessState()).isNotEqualTo(ProcessState.STOPPED);
  }

  @ParameterizedTest
  @CsvSource({"R, T", "t, R", "T, T"})
  void tellsByCpuTimeHowLongARankWasStoppedWhileTheAgentWasAway(char before, char after)
      throws IOException {
    node.next();
    kernel.state(7, before, 1, 10);
    node.next();

    node.clock.advance(Duration.ofSeconds(60));
    kernel.state(7, after, 1, 30);
    node.restart();

    assertThat(next().getStoppedNanos()).isEqualTo(40 * SECOND);
  }

  @Test
  void keepsAStopThatNoRecordHeldWhenTheAgentWasKilled() throws IOException {
    node.next();
    kernel.state(7, 'T', 1, 10);
    node.pass(5);
    kernel.state(7, 'R', 1, 11);
    node.pass(1);

    node.restart();

    assertThat(node.next().getAllStoppedNanos()).isEqualTo(5 * SECOND);
  }

  @Test
  void booksNoStopBeforeTheEndOfMpiInit() throws IOException {
    rank.phase(FakeRank.IN_INIT).save();
    kernel.state(7, 'T', 1, 0);
    node.next();
    node.pass(5);
    kernel.state(7, 'R', 1, 0);
    node.pass(1);
    rank.phase(FakeRank.RUNNING).save();

    assertThat(next().getStoppedNanos()).isZero();
  }

  @Test
  void movesAStopIntoMpiWhenAPollingLoopBooksItAfterwards() throws IOException {
    node.next();
    kernel.state(7, 'T', 1, 10);
    node.pass(8);
    rank.sent(9001).save();
    kernel.state(7, 'R', 1, 11);
    node.pass(1);

    assertThat(next().getStoppedInMpiNanos()).isEqualTo(8 * SECOND);
  }

  @Test
  void doesNotTakeARankForTheHolderOfItsInodeNumberOnAnotherFileSystem() throws IOException {
    kernel.state(7, 'T', 1, 10);
    kernel.state(8, 'R', 1, 99);
    kernel.lock(8, (Long) Files.getAttribute(rank.path(), "unix:dev") + 1, rank);

    assertThat(next().getProcessState()).isEqualTo(ProcessState.STOPPED);
  }

  private RankSample next() {
    return node.next().getRanks().get(0);
  }
}
