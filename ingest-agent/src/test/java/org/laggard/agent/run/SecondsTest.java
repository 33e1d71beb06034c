package org.laggard.agent.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.FakeNode;
import org.laggard.agent.FakeRank;
import org.laggard.schemas.Cells;
import org.laggard.schemas.Crew;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.Team;

/** The agent sees every second, and sends every ten unless the picture changes. */
class SecondsTest {
  private FakeNode node;
  private FakeRank rank;
  private Path directory;
  private long operations;
  private double waitedSeconds;

  @BeforeEach
  void startARank(@TempDir Path temporary) throws IOException {
    directory = temporary;
    node = new FakeNode(directory);
    rank = new FakeRank("a", 0).sent(0).start(directory);
    node.next();
  }

  @AfterEach
  void stop() throws IOException {
    node.close();
  }

  @Test
  void aRecordHoldsEachSecondSinceTheOneBefore() throws IOException {
    play(40, 12, 0.2);
    node.next();
    int before = node.runs().size();

    play(2, 12, 0.2);
    play(1, 0, 1);
    node.next();

    var cells = new ByteArrayOutputStream();
    for (RunSample run : node.runs().subList(before, node.runs().size())) {
      assertThat(run.getSeconds().getMillis()).isSubsetOf(1000);
      cells.writeBytes(run.getSeconds().getCells().array());
    }
    assertThat(
            IntStream.range(0, cells.size())
                .mapToDouble(at -> Cells.get(cells.toByteArray(), at))
                .toArray())
        .containsExactly(new double[] {0.8, 0, 0, 12, 0.8, 0, 0, 12, 0, 0, 0, 0}, within(0.005));
  }

  @Test
  void aSteadyRunIsSentOnceAnInterval() throws IOException {
    play(40, 100, 0.2);

    assertThat(recordsIn(60, 100, 0.2)).isEqualTo(6);
  }

  @Test
  void aChangeOfPaceIsSentTwiceAsOftenForAWhile() throws IOException {
    play(40, 100, 0.2);
    play(2, 66, 0.2);

    assertThat(recordsIn(20, 66, 0.2)).isEqualTo(4);
    play(5, 66, 0.2);
    assertThat(recordsIn(60, 66, 0.2)).isEqualTo(6);
  }

  @Test
  void aRunThatNeverSettlesCostsNoMoreThanThat() throws IOException {
    int records = 0;
    for (int phase = 0; phase < 20; phase++) {
      records += recordsIn(3, phase % 2 * 1000, 0.1);
    }

    assertThat(records).isBetween(11, 12);
  }

  @Test
  void theNodesOfARunSendTogetherAndOtherRunsAtOtherTimes() {
    assertThat(beats("run", 0)).isEqualTo(beats("run", 3)).isNotEqualTo(beats("another run", 0));
  }

  @Test
  void aThreadThatOnlyServesMessagesDoesNotStandForTheRank() throws IOException {
    rank.sent(100).otherThreadServes(5000, 100).save();

    assertThat(node.next().getRanks().get(0).getMpiNanos()).isEqualTo(100_000_000);
  }

  @Test
  void tellsWhoSharesCollectivesAndWhoBelongsWhere() throws IOException {
    rank.inTeam(0, 90).inTeam(5, 99).save();
    new FakeRank("a", 1).inTeam(0, 90).inTeam(7, 99).start(directory);

    node.next(run -> run.getRanks().size() == 2);
    RunSample run = node.next();

    assertThat(run.getRanks()).extracting(RankSample::getCrew).containsExactly(0, 1);
    assertThat(run.getCrews()).extracting(Crew::getTeams).containsExactly(List.of(5), List.of(7));
    assertThat(run.getRanks().get(1).getTeams()).extracting(Team::getKey).containsExactly(0, 7);
  }

  /** The seconds of half a minute in which a node sends, whose first record left at another. */
  private static List<Integer> beats(String runId, int firstSecond) {
    var cadence = new Cadence(runId, Duration.ofSeconds(10));
    var sent = new ArrayList<Integer>();
    for (int second = firstSecond; second < 50; second++) {
      if (second == firstSecond || cadence.isDue(1, 1000L * second)) {
        cadence.sent(1000L * second);
        sent.add(second);
      }
    }
    sent.removeIf(second -> second < 20);
    return sent;
  }

  private int recordsIn(int seconds, int operationsEach, double waitingShare) throws IOException {
    int before = node.runs().size();
    play(seconds, operationsEach, waitingShare);
    return node.runs().size() - before;
  }

  private void play(int seconds, int operationsEach, double waitingShare) throws IOException {
    for (int second = 0; second < seconds; second++) {
      operations += operationsEach;
      waitedSeconds += waitingShare;
      rank.sent(operations).waited(waitedSeconds).save();
      node.pass(1);
    }
  }
}
