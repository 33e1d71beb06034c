package org.laggard.server.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.schemas.RankPhase.EXITED;
import static org.laggard.schemas.RankPhase.RUNNING;
import static org.laggard.server.fixtures.Results.detail;
import static org.laggard.server.fixtures.Results.finished;
import static org.laggard.server.fixtures.Results.running;
import static org.laggard.server.fixtures.Results.snapshot;

import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.laggard.report.api.HeatMap;
import org.laggard.report.api.Job;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.NodeDetail;
import org.laggard.server.fixtures.WithLedger;

class RanksTest extends WithLedger {
  @Test
  void aRunIsCompleteOnlyOnceEveryRanksLastFiguresHaveArrived() {
    add(detail("a", "n1", 9, 0, 2, EXITED), snapshot(1, finished("a")));
    assertThat(isComplete()).isFalse();

    add(detail("a", "n2", 5, 2, 2, RUNNING));
    assertThat(isComplete()).isFalse();

    add(detail("a", "n2", 9, 2, 2, EXITED), detail("a", "n2", 5, 2, 2, RUNNING));
    assertThat(isComplete()).isTrue();
  }

  @Test
  void aRestartedAgentsFiguresWinThoughItsSequenceIsLower() {
    NodeDetail restarted = detail("a", "n1", 1, 0, 4, EXITED);
    restarted.setAgentStartMillis(2);
    add(snapshot(1, finished("a")), detail("a", "n1", 99, 0, 4, RUNNING), restarted);

    assertThat(isComplete()).isTrue();
  }

  @Test
  void aLaunchOfNoMpiProgramIsCompleteWithoutRanks() {
    JobReport hostname = finished("a");
    hostname.setCalls(List.of());
    add(snapshot(1, hostname));

    assertThat(isComplete()).isTrue();
  }

  @Test
  void pagesRanksBeyond1024() {
    add(
        snapshot(1, running("a")),
        detail("a", "n2", 1, 1000, 1000, RUNNING),
        detail("a", "n1", 1, 0, 1000, RUNNING));

    Job first = queries.job("a", 0).orElseThrow();
    Job second = queries.job("a", first.nextRank()).orElseThrow();

    assertThat(first.perRank()).extracting(Job.Rank::rank).isSorted().hasSize(1024).startsWith(0);
    assertThat(second.perRank()).extracting(Job.Rank::rank).hasSize(976).startsWith(1024);
    assertThat(second.nextRank()).isNull();
    assertThat(queries.job("a", Integer.MAX_VALUE).orElseThrow().perRank()).isEmpty();
  }

  @Test
  void oneBusyRankAmongTenThousandShowsInABoundedHeatMap() {
    add(snapshot(1, running("a")));
    for (int node = 0; node < 100; node++) {
      NodeDetail detail = detail("a", "n" + node, 1, 100 * node, 100, RUNNING);
      if (node == 42) {
        detail.getRanks().get(7).setHeat(ByteBuffer.wrap(new byte[] {100}));
      }
      add(detail);
    }

    HeatMap map = queries.heatMap("a", 0, Integer.MAX_VALUE, 128).orElseThrow();

    assertThat(map.rows()).hasSizeBetween(120, 128);
    assertThat(map.rows())
        .filteredOn(row -> row.max().get(0) == 100)
        .singleElement()
        .satisfies(
            row -> {
              assertThat(4207).isBetween(row.firstRank(), row.lastRank());
              assertThat(row.hosts()).contains("n42");
              assertThat(row.mean()).containsExactly(51);
            });
    assertThat(queries.heatMap("a", 4200, 4209, 128).orElseThrow().rows()).hasSize(10);
  }

  @Test
  void nodesWithColumnsOfDifferentWidthsAreBroughtToTheWidestAndUnknownStaysNull() {
    NodeDetail narrow = detail("a", "n1", 1, 0, 1, RUNNING);
    narrow.getRanks().get(0).setHeat(ByteBuffer.wrap(new byte[] {10, 30, (byte) 255, 80}));
    NodeDetail wide = detail("a", "n2", 1, 1, 1, RUNNING);
    wide.setColumnSeconds(2);
    wide.getRanks().get(0).setHeat(ByteBuffer.wrap(new byte[] {5, (byte) 255, 7}));
    add(snapshot(1, running("a")), narrow, wide);

    HeatMap map = queries.heatMap("a", 0, 1, 128).orElseThrow();

    assertThat(map.columnSeconds()).isEqualTo(2);
    assertThat(map.rows().get(0).mean()).containsExactly(20, 80, null);
    assertThat(map.rows().get(1).mean()).containsExactly(5, null, 7);
  }

  private boolean isComplete() {
    return queries.job("a", 0).orElseThrow().report().getComplete();
  }
}
