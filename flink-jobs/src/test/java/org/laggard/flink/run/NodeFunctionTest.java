package org.laggard.flink.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.flink.Fixtures.DAY_MILLIS;
import static org.laggard.flink.Fixtures.message;
import static org.laggard.flink.Fixtures.millis;
import static org.laggard.flink.Fixtures.sample;

import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.operators.KeyedProcessOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.laggard.analysis.model.Settings;
import org.laggard.flink.kafka.Message;
import org.laggard.flink.state.Records;
import org.laggard.schemas.Tick;
import org.laggard.schemas.Topics;
import org.laggard.schemas.state.NodeDigest;

class NodeFunctionTest {
  private KeyedOneInputStreamOperatorTestHarness<String, Message, NodeDigest> flink;

  @BeforeEach
  void open() throws Exception {
    flink =
        new KeyedOneInputStreamOperatorTestHarness<>(
            new KeyedProcessOperator<>(new NodeFunction(Settings.defaults())),
            Message::key,
            Types.STRING);
    flink.setup(
        Records.type(NodeDigest.class)
            .createSerializer(flink.getExecutionConfig().getSerializerConfig()));
    flink.open();
  }

  @AfterEach
  void close() throws Exception {
    flink.close();
  }

  @Test
  void setsAsideWhatIsNotASampleUnderItsOwnKeyAndGoesOn() throws Exception {
    byte[] good = message(sample(0, 1, false)).value();
    flink.processElement(new Message(Topics.SAMPLES, "run/n0", new byte[] {1, 2}, null), millis(1));
    flink.processElement(Message.tombstone(Topics.SAMPLES, ""), millis(1));
    flink.processElement(new Message(Topics.SAMPLES, "run/n1", good, null), millis(1));
    flink.processElement(Message.of(Topics.SAMPLES, Message.TICK_KEY, new Tick()), millis(1));
    flink.processElement(message(sample(0, 2, false)), millis(2));

    assertThat(rejects()).extracting(Message::key).containsExactly("run/n0", "", "run/n1");
    assertThat(flink.extractOutputValues()).extracting(NodeDigest::getSequence).containsExactly(2L);
  }

  @Test
  void dropsStateAndTimersSoonAfterTheLastSample() throws Exception {
    flink.processElement(message(sample(0, 1, false)), millis(1));
    flink.processElement(message(sample(0, 2, true)), millis(2));
    assertThat(flink.numKeyedStateEntries()).isEqualTo(1);

    flink.processWatermark(millis(300));

    assertThat(flink.numKeyedStateEntries()).isZero();
    assertThat(flink.numEventTimeTimers()).isZero();
  }

  @Test
  void dropsStateAndTimersWhenANodeVanishes() throws Exception {
    flink.processElement(message(sample(0, 1, false)), millis(1));
    flink.processWatermark(millis(300));
    assertThat(flink.numKeyedStateEntries()).isEqualTo(1);

    flink.processWatermark(millis(1) + DAY_MILLIS);

    assertThat(flink.numKeyedStateEntries()).isZero();
    assertThat(flink.numEventTimeTimers()).isZero();
  }

  private List<Message> rejects() {
    return flink.getSideOutput(NodeFunction.MESSAGES).stream()
        .map(StreamRecord::getValue)
        .filter(message -> message.problem() != null)
        .toList();
  }
}
