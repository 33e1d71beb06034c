package org.laggard.flink.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.flink.Fixtures.DAY_MILLIS;
import static org.laggard.flink.Fixtures.START_MILLIS;
import static org.laggard.flink.Fixtures.decode;

import java.util.Map;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.operators.co.KeyedCoProcessOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.util.KeyedTwoInputStreamOperatorTestHarness;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.laggard.analysis.fleet.Baselines;
import org.laggard.flink.kafka.Message;
import org.laggard.schemas.Baseline;
import org.laggard.schemas.Topics;
import org.laggard.schemas.state.BaselineUpdate;

class BaselineFunctionTest {
  private KeyedTwoInputStreamOperatorTestHarness<String, BaselineUpdate, Message, Message> flink;

  @BeforeEach
  void open() throws Exception {
    flink =
        new KeyedTwoInputStreamOperatorTestHarness<>(
            new KeyedCoProcessOperator<>(new BaselineFunction()),
            BaselineUpdate::getKey,
            Message::key,
            Types.STRING);
    flink.open();
  }

  @AfterEach
  void close() throws Exception {
    flink.close();
  }

  @Test
  void goesOnFromWhatWasPublishedAndLearnsFromARepeatOnce() throws Exception {
    flink.processElement2(
        Message.of(Topics.BASELINES, "key", Baselines.learn(null, lesson("first", 0))), 0);
    flink.processElement1(lesson("second", 1), 0);
    flink.processElement1(lesson("second", 1), 0);

    assertThat(flink.extractOutputValues())
        .singleElement()
        .satisfies(
            message ->
                assertThat(decode(message, Baseline.class).getRunIds())
                    .containsExactly("first", "second"));
  }

  @Test
  void publishesATombstoneOnlyWhenTheLatestLessonHasExpired() throws Exception {
    flink.processElement1(lesson("first", 0), 0);
    flink.processElement1(lesson("second", 20), 0);
    flink.processBothWatermarks(new Watermark(START_MILLIS + 40 * DAY_MILLIS));
    assertThat(flink.extractOutputValues()).hasSize(2).noneMatch(Message::isTombstone);

    flink.processBothWatermarks(new Watermark(START_MILLIS + 60 * DAY_MILLIS));

    assertThat(flink.extractOutputValues()).last().matches(Message::isTombstone);
    assertThat(flink.numKeyedStateEntries()).isZero();
  }

  private static BaselineUpdate lesson(String run, int day) {
    return new BaselineUpdate("key", run, START_MILLIS + day * DAY_MILLIS, Map.of("launch", 1.0));
  }
}
