package org.laggard.flink.run;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ReadOnlyBroadcastState;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.TimerService;
import org.apache.flink.streaming.api.functions.co.KeyedBroadcastProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.function.FunctionUtils;
import org.laggard.analysis.model.Settings;
import org.laggard.analysis.model.Switches;
import org.laggard.analysis.run.RunAnalysis;
import org.laggard.flink.kafka.Message;
import org.laggard.flink.kafka.Rejects;
import org.laggard.flink.state.Records;
import org.laggard.flink.time.Schedule;
import org.laggard.schemas.Baseline;
import org.laggard.schemas.Fabric;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.Topics;
import org.laggard.schemas.codec.Codec;
import org.laggard.schemas.state.NodeDigest;
import org.laggard.schemas.state.RunMemory;

/**
 * By run: feeds the analysis and publishes its snapshots. A digest waits until the watermark has
 * passed it, so the analysis sees a backlog in the order in which it would have seen it live.
 */
@SuppressWarnings("NullAway.Init") // Flink calls open first.
final class RunFunction
    extends KeyedBroadcastProcessFunction<String, NodeDigest, Message, Message> {
  static final MapStateDescriptor<String, Baseline> BASELINES =
      new MapStateDescriptor<>("baselines", Types.STRING, Records.type(Baseline.class));

  static final MapStateDescriptor<String, Fabric> FABRIC =
      new MapStateDescriptor<>("fabric", Types.STRING, Records.type(Fabric.class));

  private static final long serialVersionUID = 1;

  /** Digests this close together share a timer. */
  private static final long BATCH_MILLIS = 100;

  private final RunAnalysis analysis;
  private transient ValueState<RunMemory> state;
  private transient ListState<NodeDigest> waiting;
  private transient Schedule schedule;
  private transient Rejects rejects;

  RunFunction(Settings settings) {
    analysis = new RunAnalysis(settings);
  }

  @Override
  public void open(OpenContext unused) {
    var runtime = getRuntimeContext();
    state = runtime.getState(new ValueStateDescriptor<>("run", Records.type(RunMemory.class)));
    waiting =
        runtime.getListState(new ListStateDescriptor<>("waiting", Records.type(NodeDigest.class)));
    schedule = new Schedule(runtime);
    rejects = new Rejects(runtime);
  }

  @Override
  public void processElement(NodeDigest digest, ReadOnlyContext context, Collector<Message> out)
      throws Exception {
    waiting.add(digest);
    wakeFor(digest, context.timerService());
  }

  @Override
  public void processBroadcastElement(Message message, Context context, Collector<Message> out)
      throws Exception {
    var baselines = context.getBroadcastState(BASELINES);
    try {
      if (message.isTombstone()) {
        baselines.remove(message.key());
      } else if (message.key().equals(Topics.FABRIC_KEY)) {
        context
            .getBroadcastState(FABRIC)
            .put(message.key(), Codec.decode(message.value(), Fabric.class));
      } else {
        baselines.put(message.key(), Codec.decode(message.value(), Baseline.class));
      }
    } catch (Codec.UndecodableException ignored) {
      // The fleet job reads the same record, and sets it aside once and not once for each copy.
    }
  }

  @Override
  public void onTimer(long millis, OnTimerContext context, Collector<Message> out)
      throws Exception {
    TimerService timers = context.timerService();
    long now = timers.currentWatermark();
    RunMemory known = state.value();
    RunMemory memory = known == null ? RunAnalysis.newMemory() : known;
    List<NodeDigest> later = acceptUpTo(now, memory, out);
    boolean due = schedule.takeDue(timers);
    if (due) {
      tick(memory, now, context).forEach(out::collect);
    }
    if (due && RunAnalysis.expired(memory, now)) {
      state.clear();
    } else if (known != null || memory.getChanged()) {
      state.update(memory);
      schedule.noLaterThan(RunAnalysis.nextTickMillis(memory, now), timers);
    }
    // Moving the schedule may have deleted a timer that a waiting digest shared.
    later.stream().findFirst().ifPresent(digest -> wakeFor(digest, timers));
  }

  /** Returns the digests that go on waiting, oldest first. */
  private List<NodeDigest> acceptUpTo(long now, RunMemory memory, Collector<Message> out)
      throws Exception {
    List<NodeDigest> digests = new ArrayList<>();
    waiting.get().forEach(digests::add);
    digests.sort(Comparator.comparingLong(NodeDigest::getAppendMillis));
    int passed = 0;
    while (passed < digests.size() && digests.get(passed).getAppendMillis() <= now) {
      NodeDigest digest = digests.get(passed++);
      try {
        analysis.accept(memory, digest);
      } catch (RuntimeException e) {
        out.collect(rejects.of(Message.of(Topics.SAMPLES, keyOf(digest), digest), e));
      }
    }
    List<NodeDigest> later = digests.subList(passed, digests.size());
    if (passed > 0) {
      waiting.update(later);
    }
    return later;
  }

  private List<Message> tick(RunMemory memory, long now, OnTimerContext context) throws Exception {
    Fabric fabric = context.getBroadcastState(FABRIC).get(Topics.FABRIC_KEY);
    ReadOnlyBroadcastState<String, Baseline> baselines = context.getBroadcastState(BASELINES);
    String runId = context.getCurrentKey();
    try {
      RunSnapshot snapshot =
          analysis.tick(
              memory,
              now,
              FunctionUtils.uncheckedFunction(baselines::get),
              fabric == null ? Switches.UNKNOWN : new Switches(fabric));
      return Stream.concat(RunAnalysis.handOver(memory).stream(), Stream.ofNullable(snapshot))
          .map(record -> Message.of(Topics.RUNS, runId, record))
          .toList();
    } catch (RuntimeException e) {
      return List.of(rejects.of(Message.tombstone(Topics.RUNS, runId), e));
    }
  }

  private static void wakeFor(NodeDigest digest, TimerService timers) {
    timers.registerEventTimeTimer((digest.getAppendMillis() / BATCH_MILLIS + 1) * BATCH_MILLIS);
  }

  private static String keyOf(NodeDigest digest) {
    return digest.getIdentity().getRunId() + "/" + digest.getHost();
  }
}
