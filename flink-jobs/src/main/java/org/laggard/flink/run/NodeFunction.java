package org.laggard.flink.run;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.specific.SpecificRecord;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.TimerService;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.model.Settings;
import org.laggard.analysis.run.Heartbeats;
import org.laggard.analysis.run.NodeReducer;
import org.laggard.flink.kafka.Message;
import org.laggard.flink.kafka.Rejects;
import org.laggard.flink.state.Records;
import org.laggard.schemas.Heartbeat;
import org.laggard.schemas.Sample;
import org.laggard.schemas.Tick;
import org.laggard.schemas.Topics;
import org.laggard.schemas.codec.Codec;
import org.laggard.schemas.state.NodeDigest;
import org.laggard.schemas.state.NodeMemory;

/** By run and host: decodes samples and reduces them to digests. */
@SuppressWarnings("NullAway.Init") // Flink calls open first.
final class NodeFunction extends KeyedProcessFunction<String, Message, NodeDigest> {
  /** Heartbeats, per-rank detail and rejects, which go straight to Kafka. */
  static final OutputTag<Message> MESSAGES =
      new OutputTag<>("messages", TypeInformation.of(Message.class));

  private static final long serialVersionUID = 1;

  /** Expiry is rounded up to this, so that most samples leave the timer where it is. */
  private static final long EXPIRY_STEP_MILLIS = 60_000;

  private final NodeReducer reducer;
  private transient ValueState<NodeMemory> state;
  private transient Rejects rejects;

  NodeFunction(Settings settings) {
    reducer = new NodeReducer(settings);
  }

  @Override
  public void open(OpenContext unused) {
    state =
        getRuntimeContext()
            .getState(new ValueStateDescriptor<>("node", Records.type(NodeMemory.class)));
    rejects = new Rejects(getRuntimeContext());
  }

  @Override
  public void processElement(Message message, Context context, Collector<NodeDigest> digests)
      throws IOException {
    // Output waits until after the catch, which must not swallow a failure further down the job.
    List<Message> messages = new ArrayList<>(1);
    NodeDigest digest = null;
    try {
      digest = take(message, context, messages);
    } catch (Codec.UndecodableException | RuntimeException e) {
      messages.add(rejects.of(message, e));
    }
    messages.forEach(out -> context.output(MESSAGES, out));
    if (digest != null) {
      digests.collect(digest);
    }
  }

  @Override
  public void onTimer(long millis, OnTimerContext context, Collector<NodeDigest> digests) {
    state.clear();
  }

  private @Nullable NodeDigest take(Message message, Context context, List<Message> messages)
      throws Codec.UndecodableException, IOException {
    SpecificRecord record = Codec.decode(message.value());
    if (record instanceof Tick) {
      return null;
    }
    if (!(record instanceof Sample sample) || !Topics.keyOf(sample).equals(message.key())) {
      messages.add(rejects.of(message, "the record is not a sample under its own key"));
      return null;
    }
    if (sample.getBody() instanceof Heartbeat) {
      messages.add(
          Message.of(
              Topics.NODES, sample.getHost(), Heartbeats.heard(sample, context.timestamp())));
      return null;
    }
    NodeReducer.Reduced reduced = reduce(sample, context.timestamp(), context.timerService());
    if (reduced.detail() != null) {
      messages.add(Message.of(Topics.RUNS, reduced.detail().getRunId(), reduced.detail()));
    }
    return reduced.digest();
  }

  private NodeReducer.Reduced reduce(Sample sample, long appendMillis, TimerService timers)
      throws IOException {
    NodeMemory known = state.value();
    NodeMemory memory = known == null ? NodeReducer.newMemory() : known;
    long expiryBefore = expiry(memory);
    try {
      return reducer.accept(memory, sample, appendMillis);
    } finally {
      state.update(memory);
      if (known == null || expiry(memory) != expiryBefore) {
        timers.deleteEventTimeTimer(expiryBefore);
        timers.registerEventTimeTimer(expiry(memory));
      }
    }
  }

  private static long expiry(NodeMemory memory) {
    return (NodeReducer.expiresAtMillis(memory) / EXPIRY_STEP_MILLIS + 1) * EXPIRY_STEP_MILLIS;
  }
}
