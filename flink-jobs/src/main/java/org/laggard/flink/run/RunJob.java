package org.laggard.flink.run;

import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.BroadcastStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.laggard.analysis.model.Settings;
import org.laggard.flink.kafka.Connectors;
import org.laggard.flink.kafka.Message;
import org.laggard.flink.state.Records;
import org.laggard.flink.time.Metronome;
import org.laggard.flink.time.Watermarks;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.Topics;
import org.laggard.schemas.state.NodeDigest;

/** Reduces samples by run and host, then judges each run. The uids name state in savepoints. */
public final class RunJob {
  private RunJob() {}

  public static void define(
      StreamExecutionEnvironment flink, KafkaSettings kafka, Settings settings, String group) {
    SingleOutputStreamOperator<NodeDigest> digests =
        flink
            .fromSource(
                Connectors.resuming(kafka, Topics.SAMPLES, group),
                Watermarks.ofSamples(),
                "samples")
            .uid("samples")
            .keyBy(Message::key, Types.STRING)
            .process(new NodeFunction(settings), Records.type(NodeDigest.class))
            .uid("nodes")
            .name("nodes");
    Connectors.write(
        Connectors.writeHeartbeats(digests.getSideOutput(NodeFunction.MESSAGES), kafka),
        kafka,
        "node-records");

    BroadcastStream<Message> baselines =
        flink
            .fromSource(Connectors.whole(kafka, Topics.BASELINES), Watermarks.none(), "baselines")
            .uid("baselines")
            .setParallelism(1)
            .broadcast(RunFunction.BASELINES, RunFunction.FABRIC);
    SingleOutputStreamOperator<Message> snapshots =
        digests
            .keyBy(digest -> digest.getIdentity().getRunId(), Types.STRING)
            .connect(baselines)
            .process(new RunFunction(settings))
            .uid("runs")
            .name("runs");
    Connectors.write(snapshots, kafka, "run-records");

    snapshots
        .getSideOutput(Metronome.WATERMARKS_ONLY)
        .sinkTo(new Metronome(kafka))
        .uid("metronome")
        .name("metronome")
        .setParallelism(1);
  }
}
