package org.laggard.server.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.laggard.server.fixtures.Results.NOON;
import static org.laggard.server.fixtures.Results.finding;
import static org.laggard.server.fixtures.Results.fleet;
import static org.laggard.server.fixtures.Results.heard;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.laggard.alerts.metrics.NodeSeries;
import org.laggard.report.api.Cluster;
import org.laggard.report.api.Node;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.NodeHeard;
import org.laggard.schemas.Severity;
import org.laggard.server.fixtures.WithLedger;

class NodeSeriesTest extends WithLedger {
  private static final String SILENT = "laggard_node_silent_seconds";

  @Test
  void drainedStoppedAndRetiredNodesAreNotSilent() {
    NodeHeard goodbye = heard("stopped", NOON.minusSeconds(600));
    goodbye.getHeartbeat().setLeaving(true);
    add(goodbye, heard("well", NOON), fleet(NOON));
    List.of("silent", "drained.example.org", "retired")
        .forEach(host -> add(heard(host, NOON.minusSeconds(600))));
    ledger.write(batch -> batch.setDrained(List.of("drained"), "ops"));
    ledger.write(batch -> batch.retire("retired", "ops"));

    assertThat(queries.cluster())
        .extracting(
            Cluster::nodesSilent, Cluster::nodesOutOfService, Cluster::cores, Cluster::lastHeardAt)
        .containsExactly(1, 2, 8L, NOON);
    assertThat(series(SILENT)).containsExactly(SILENT + "{host=\"silent\",} 600.0");
    assertThat(queries.nodes())
        .extracting(Node::host, Node::state)
        .containsExactly(
            tuple("silent", Node.State.SILENT),
            tuple("drained.example.org", Node.State.DRAINED),
            tuple("stopped", Node.State.STOPPED),
            tuple("well", Node.State.REPORTING));
  }

  @Test
  void manyThatFallSilentTogetherAreOneFigureAndThoseDaysApartAreNot() {
    for (int i = 0; i < 40; i++) {
      add(heard("rack-" + i, NOON.minusSeconds(100 + i % 10)));
    }
    for (int day = 1; day <= NodeSeries.TOGETHER_HOSTS; day++) {
      add(heard("lone-" + day, NOON.minus(Duration.ofDays(day))));
    }
    add(fleet(NOON));

    assertThat(sum("laggard_nodes_silent_together")).isEqualTo(40);
    assertThat(series(SILENT)).hasSize(NodeSeries.TOGETHER_HOSTS).allMatch(s -> s.contains("lone"));
  }

  @Test
  void aStoppedPipelineShowsAsLagAndBlamesNoNodeYetPeopleAreNotToldThatAllIsWell() {
    add(heard("n1", NOON), fleet(NOON));
    clock.advance(Duration.ofHours(1));

    assertThat(series(SILENT)).isEmpty();
    assertThat(sum("laggard_pipeline_lag_seconds")).isEqualTo(3600);
    assertThat(queries.cluster().nodesReporting()).isZero();
  }

  @Test
  void droppedRecordsAddUpAcrossReplaysAndRestartsOfTheAgent() {
    add(dropped(0, 1, 3), dropped(10, 1, 5), dropped(0, 1, 3), dropped(20, 2, 1));
    add(fleet(NOON.plusSeconds(20)));
    assertThat(sum("laggard_agent_dropped_records_total")).isEqualTo(6);
    assertThat(series("laggard_node_dropped_records")).hasSize(1);

    add(dropped(1000, 2, 1), fleet(NOON.plusSeconds(1000)));
    assertThat(series("laggard_node_dropped_records")).isEmpty();
  }

  @Test
  void aBadNodeThatIsDrainedIsMarkedSo() {
    add(heard("n1", NOON), heard("n2", NOON));
    add(fleet(NOON, finding(FindingKind.BAD_NODE, Severity.CRITICAL, "n1")));
    ledger.write(batch -> batch.setDrained(List.of("n1", "n2"), "ops"));

    assertThat(series("laggard_node_out_of_service"))
        .containsExactly("laggard_node_out_of_service{host=\"n1\",} 1.0");
    assertThat(queries.node("n1").orElseThrow().findings()).hasSize(1);
  }

  private static NodeHeard dropped(int second, long agentStart, long records) {
    NodeHeard heard = heard("n1", NOON.plusSeconds(second));
    heard.setAgentStartMillis(agentStart);
    heard.getHeartbeat().setDroppedRecords(records);
    return heard;
  }
}
