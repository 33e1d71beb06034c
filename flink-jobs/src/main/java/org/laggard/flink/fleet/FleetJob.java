package org.laggard.flink.fleet;

import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.laggard.analysis.model.Settings;
import org.laggard.flink.kafka.Connectors;
import org.laggard.flink.kafka.Message;
import org.laggard.flink.time.Watermarks;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.Topics;
import org.laggard.schemas.state.BaselineUpdate;

/** Looks across runs, for bad nodes and for baselines. The uids name state in savepoints. */
public final class FleetJob {
  private FleetJob() {}

  public static void define(
      StreamExecutionEnvironment flink, KafkaSettings kafka, Settings settings, String group) {
    SingleOutputStreamOperator<Message> sorted =
        flink
            .fromSource(Connectors.resuming(kafka, Topics.RUNS, group), Watermarks.ofRuns(), "runs")
            .uid("runs")
            .process(new SortFunction())
            .uid("sort")
            .name("sort");

    DataStream<Message> fleet =
        sorted
            .keyBy(message -> Topics.FLEET_KEY, Types.STRING)
            .process(new FleetFunction(settings))
            .uid("fleet")
            .name("fleet")
            .setParallelism(1);
    Connectors.write(fleet, kafka, "fleet-records");

    DataStream<Message> published =
        flink
            .fromSource(Connectors.whole(kafka, Topics.BASELINES), Watermarks.none(), "published")
            .uid("published")
            .setParallelism(1);
    DataStream<Message> baselines =
        sorted
            .getSideOutput(SortFunction.LESSONS)
            .keyBy(BaselineUpdate::getKey, Types.STRING)
            .connect(published.keyBy(Message::key, Types.STRING))
            .process(new BaselineFunction())
            .uid("baselines")
            .name("baselines");
    Connectors.write(baselines, kafka, "baseline-records");
  }
}
