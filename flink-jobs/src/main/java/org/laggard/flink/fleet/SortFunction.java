package org.laggard.flink.fleet;

import java.nio.ByteBuffer;
import java.util.List;
import org.apache.avro.specific.SpecificRecord;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;
import org.laggard.analysis.fleet.Baselines;
import org.laggard.analysis.fleet.FleetAnalysis;
import org.laggard.flink.kafka.Message;
import org.laggard.flink.state.Records;
import org.laggard.schemas.NodeDetail;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.codec.Codec;
import org.laggard.schemas.state.BaselineUpdate;
import org.laggard.schemas.state.NodeDigest;

/**
 * Takes the lessons out of the runs topic, and lets through only what may concern the whole fleet.
 */
final class SortFunction extends ProcessFunction<Message, Message> {
  static final OutputTag<BaselineUpdate> LESSONS =
      new OutputTag<>("lessons", Records.type(BaselineUpdate.class));

  private static final long serialVersionUID = 1;
  private static final int HEADER_BYTES = 10;

  // Per-rank detail is most of the topic, and is known by its header without being decoded.
  private static final ByteBuffer DETAIL_HEADER =
      header(Codec.encode(new NodeDetail("", "", 0L, 0L, 0, List.of())));

  @Override
  public void processElement(Message message, Context context, Collector<Message> out) {
    if (header(message.value()).equals(DETAIL_HEADER)) {
      return;
    }
    List<BaselineUpdate> lessons = List.of();
    boolean matters = true;
    try {
      SpecificRecord record = Codec.decode(message.value());
      if (record instanceof RunSnapshot snapshot) {
        lessons = Baselines.updates(snapshot);
        matters = FleetAnalysis.matters(snapshot);
      } else if (record instanceof NodeDigest) {
        matters = false;
      }
    } catch (Codec.UndecodableException | RuntimeException ignored) {
      // The fleet function meets the same failure, and sets the record aside.
    }
    lessons.forEach(lesson -> context.output(LESSONS, lesson));
    if (matters) {
      out.collect(message);
    }
  }

  private static ByteBuffer header(byte[] record) {
    return ByteBuffer.wrap(record, 0, Math.min(record.length, HEADER_BYTES));
  }
}
