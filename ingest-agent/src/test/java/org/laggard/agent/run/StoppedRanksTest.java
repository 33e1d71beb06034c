package org.laggard.agent.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.agent.FakeRank.SECOND;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.FakeNode;
import org.laggard.agent.FakeRank;
import org.laggard.agent.RankProcess;
import org.laggard.schemas.ProcessState;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.RunSample;

/** Real processes are stopped, while the test moves the agent's clock. */
class StoppedRanksTest {
  @TempDir Path directory;
  private FakeNode node;
  private RankProcess computing;
  private RankProcess waiting;

  @BeforeEach
  void startJob() throws IOException {
    computing = new RankProcess(new FakeRank("a", 0).sent(1), directory);
    waiting = new RankProcess(new FakeRank("a", 1).sent(1).blockedSince(96, 0), directory);
    node = new FakeNode(directory);
    node.next();
  }

  @AfterEach
  void endJob() throws IOException {
    computing.close();
    waiting.close();
    node.close();
  }

  @Test
  void timesStopsThatBeginAndEndBetweenTwoSamples() throws IOException {
    node.pass(1);
    computing.stop();
    node.pass(2);
    waiting.stop();
    node.pass(3);
    computing.resume();
    waiting.resume();
    node.pass(4);

    RunSample run = node.next();

    assertThat(run.getRanks())
        .extracting(RankSample::getStoppedNanos)
        .containsExactly(5 * SECOND, 3 * SECOND);
    assertThat(run.getRanks())
        .extracting(RankSample::getStoppedInMpiNanos)
        .containsExactly(0L, 3 * SECOND);
    assertThat(run.getAllStoppedNanos()).isEqualTo(3 * SECOND);
  }

  @Test
  void doesNotTakeSleepForAStop() {
    node.pass(30);

    RunSample run = node.next();

    assertThat(run.getRanks()).extracting(RankSample::getStoppedNanos).containsOnly(0L);
    assertThat(run.getRanks())
        .extracting(RankSample::getProcessState)
        .containsOnly(ProcessState.SLEEPING);
    assertThat(run.getAllStoppedNanos()).isZero();
  }

  @Test
  void countsAStopThatOutlastsTheAgent() throws IOException {
    computing.stop();
    waiting.stop();
    node.pass(10);
    node.next();
    node.clock.advance(Duration.ofSeconds(50));

    node.restart();
    node.next();
    computing.resume();
    waiting.resume();
    node.pass(5);
    computing.kill();
    waiting.kill();
    RunSample run = node.next(RunSample::getLast);

    assertThat(run.getRanks()).extracting(RankSample::getStoppedNanos).containsOnly(60 * SECOND);
    assertThat(run.getRanks().get(1).getStoppedInMpiNanos()).isEqualTo(60 * SECOND);
    assertThat(run.getAllStoppedNanos()).isEqualTo(60 * SECOND);
  }

  @Test
  void countsAKilledRanksTimeToTheSecond() {
    node.pass(8);
    waiting.kill();
    node.pass(2);

    assertThat(node.next().getRanks().get(1).getElapsedNanos()).isEqualTo(18 * SECOND);
  }
}
