package org.laggard.agent.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.agent.FakeRank.SECOND;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.FakeNode;
import org.laggard.agent.FakeRank;
import org.laggard.agent.RankProcess;
import org.laggard.schemas.FileCounters;
import org.laggard.schemas.RankSample;

class OrdinaryFilesTest {
  @TempDir Path directory;

  @Test
  void knowsNothingOfAProbeThatDoesNotWatchFiles() throws IOException {
    new FakeRank("a", 0).sent(1).start(directory);
    try (var node = new FakeNode(directory)) {
      assertThat(node.next().getRanks().get(0).getOrdinaryIo()).isNull();
    }
  }

  @Test
  void dropsAWriteThatTheRankHasJumpedOutOf() throws IOException {
    new FakeRank("a", 0).sent(1).writingSince(95).blockedSince(96, 1).start(directory);
    try (var node = new FakeNode(directory)) {
      assertThat(counters(node.next().getRanks().get(0)).getPendingNanos()).isNull();
    }
  }

  @Test
  void timesAWriteInProgressAndAStopWithinIt() throws IOException {
    try (var writer = new RankProcess(new FakeRank("a", 0).sent(1).writingSince(95), directory);
        var node = new FakeNode(directory)) {
      node.next();
      node.pass(1);
      writer.stop();
      node.pass(3);
      writer.resume();
      node.pass(6);

      RankSample rank = node.next().getRanks().get(0);

      assertThat(counters(rank).getPendingNanos()).isEqualTo(rank.getElapsedNanos() - 5 * SECOND);
      assertThat(counters(rank).getStoppedNanos()).isEqualTo(3 * SECOND);
    }
  }

  private static FileCounters counters(RankSample rank) {
    return Objects.requireNonNull(rank.getOrdinaryIo());
  }
}
