package org.laggard.analysis.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.laggard.analysis.model.Settings;
import org.laggard.analysis.run.NodeReducer.Reduced;
import org.laggard.schemas.NodeDetail;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.Sample;
import org.laggard.schemas.state.NodeMemory;
import org.laggard.schemas.state.TimeSums;

class NodeReducerTest {
  private static final ScriptedNode NODE = new ScriptedNode("n1", 2, 0, 1, List.of(0.5, 1.0));

  private final NodeMemory memory = NodeReducer.newMemory();

  private Reduced accept(Sample sample) {
    return new NodeReducer(Settings.defaults()).accept(memory, sample, sample.getWallMillis());
  }

  /** Rank 1 works all the time for 100 s, and from then on waits. */
  private Reduced playUntil(int lastSecond) {
    Reduced reduced = null;
    for (int second = 1; second <= lastSecond; second++) {
      Sample sample = NODE.running(second);
      RankSample rank = ScriptedNode.run(sample).getRanks().get(1);
      rank.setMpiNanos(Math.max(0, second - 100) * ScriptedNode.SECOND_NANOS);
      reduced = accept(sample);
    }
    return reduced;
  }

  @Test
  void widensTheHeatMapsColumnsAsTheRunGrows() {
    NodeDetail detail = playUntil(200).detail();

    assertThat(detail.getColumnSeconds()).isEqualTo(4);
    assertThat(cells(detail, 0)).hasSize(50).containsOnly(50);
    assertThat(cells(detail, 1).subList(0, 25)).containsOnly(100);
    assertThat(cells(detail, 1).subList(25, 50)).containsOnly(0);
  }

  @Test
  void rollsThePastOutOfTheRecentWindow() {
    TimeSums recent = playUntil(112).digest().getRecent();

    assertThat(recent.getUsefulCoreSeconds() / recent.getElapsedCoreSeconds())
        .isCloseTo(0.25, within(1e-3));
  }

  @Test
  void dropsASampleThatALaterOneOvertook() {
    accept(NODE.running(5));

    assertThat(accept(NODE.running(4))).isEqualTo(new Reduced(null, null));
  }

  @Test
  void sendsAFullNodesRanksOnlyNowAndThen() {
    var full = new ScriptedNode("n1", 128, 0, 1, Collections.nCopies(128, 0.9));

    long details =
        IntStream.rangeClosed(1, 110)
            .filter(second -> accept(full.running(second)).detail() != null)
            .count();

    assertThat(details).isEqualTo(11);
  }

  private static List<Integer> cells(NodeDetail detail, int rank) {
    ByteBuffer heat = detail.getRanks().get(rank).getHeat();
    return IntStream.range(0, heat.limit()).mapToObj(column -> (int) heat.get(column)).toList();
  }
}
