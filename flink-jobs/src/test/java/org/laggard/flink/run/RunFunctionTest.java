package org.laggard.flink.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.flink.Fixtures.DAY_MILLIS;
import static org.laggard.flink.Fixtures.decode;
import static org.laggard.flink.Fixtures.millis;
import static org.laggard.flink.Fixtures.sample;

import java.util.List;
import org.apache.avro.specific.SpecificRecord;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.operators.co.CoBroadcastWithKeyedOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.util.KeyedTwoInputStreamOperatorTestHarness;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.laggard.analysis.model.Settings;
import org.laggard.analysis.run.NodeReducer;
import org.laggard.flink.kafka.Message;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.state.NodeDigest;
import org.laggard.schemas.state.NodeMemory;

class RunFunctionTest {
  private final NodeReducer reducer = new NodeReducer(Settings.defaults());
  private final List<NodeMemory> nodes = List.of(NodeReducer.newMemory(), NodeReducer.newMemory());
  private KeyedTwoInputStreamOperatorTestHarness<String, NodeDigest, Message, Message> flink;

  @BeforeEach
  void open() throws Exception {
    flink =
        new KeyedTwoInputStreamOperatorTestHarness<>(
            new CoBroadcastWithKeyedOperator<>(
                new RunFunction(Settings.defaults()),
                List.of(RunFunction.BASELINES, RunFunction.FABRIC)),
            digest -> digest.getIdentity().getRunId(),
            null,
            Types.STRING);
    flink.open();
  }

  @AfterEach
  void close() throws Exception {
    flink.close();
  }

  @Test
  void showsABacklogInItsOwnOrderWhenOnePartitionIsReadAhead() throws Exception {
    for (int second = 1; second <= 60; second++) {
      send(0, second, false);
    }
    for (int second = 1; second <= 10; second++) {
      send(1, second, false);
      pass(second, second);
    }

    assertThat(reports()).isNotEmpty().allMatch(report -> report.getWallSeconds() <= 11);
  }

  @Test
  void givesAgentsTimeToComeBackAfterAnOutage() throws Exception {
    live(1, 5, 0, 1);
    pass(600, 608);
    live(609, 630, 0, 1);

    assertThat(reports()).isNotEmpty().allMatch(report -> report.getSilentHosts().isEmpty());
    assertThat(latest().getWallSeconds()).isGreaterThan(620);
  }

  @Test
  void callsANodeSilentThatDoesNotComeBack() throws Exception {
    live(1, 5, 0, 1);
    live(600, 630, 0);

    assertThat(latest().getSilentHosts()).containsExactly("n1");
  }

  @Test
  void completesARunByTimeAloneAndLaterForgetsIt() throws Exception {
    live(1, 5, 0, 1);
    send(0, 6, true);
    send(1, 6, true);
    pass(6, 15);
    assertThat(latest().getComplete()).isTrue();

    assertNothingIsLeftTwoDaysOn();
  }

  @Test
  void handsEachNodesTotalsOverOnceAndAheadOfTheLastSnapshot() throws Exception {
    live(1, 5, 0, 1);
    pass(6, 300);

    List<SpecificRecord> records = published();
    assertThat(records).filteredOn(NodeDigest.class::isInstance).hasSize(2);
    assertThat(records.get(records.size() - 1)).isInstanceOf(RunSnapshot.class);
  }

  @Test
  void dropsStateAndTimersWhenAJobVanishesWithoutFinalizing() throws Exception {
    live(1, 5, 0, 1);
    assertThat(flink.numKeyedStateEntries()).isPositive();

    assertNothingIsLeftTwoDaysOn();
  }

  private void assertNothingIsLeftTwoDaysOn() throws Exception {
    int later = (int) (2 * DAY_MILLIS / 1000);
    pass(later, later + 30);
    assertThat(flink.numKeyedStateEntries()).isZero();
    assertThat(flink.numEventTimeTimers()).isZero();
  }

  private void live(int from, int to, int... hosts) throws Exception {
    for (int second = from; second <= to; second++) {
      for (int host : hosts) {
        send(host, second, false);
      }
      pass(second, second);
    }
  }

  private void send(int host, int second, boolean last) throws Exception {
    var reduced = reducer.accept(nodes.get(host), sample(host, second, last), millis(second));
    flink.processElement1(reduced.digest(), millis(second));
  }

  private void pass(int from, int to) throws Exception {
    for (int second = from; second <= to; second++) {
      flink.processBothWatermarks(new Watermark(millis(second) + 500));
    }
  }

  private List<JobReport> reports() {
    return published().stream()
        .filter(RunSnapshot.class::isInstance)
        .map(snapshot -> ((RunSnapshot) snapshot).getReport())
        .toList();
  }

  private List<SpecificRecord> published() {
    return flink.extractOutputValues().stream()
        .map(message -> decode(message, SpecificRecord.class))
        .toList();
  }

  private JobReport latest() {
    return reports().get(reports().size() - 1);
  }
}
