package org.laggard.flink.fleet;

import java.io.IOException;
import org.apache.avro.specific.SpecificRecord;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.streaming.api.TimerService;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;
import org.laggard.analysis.fleet.FleetAnalysis;
import org.laggard.analysis.model.Settings;
import org.laggard.flink.kafka.Message;
import org.laggard.flink.kafka.Rejects;
import org.laggard.flink.state.Records;
import org.laggard.flink.time.Schedule;
import org.laggard.schemas.Fabric;
import org.laggard.schemas.NodeCleared;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.Tick;
import org.laggard.schemas.Topics;
import org.laggard.schemas.codec.Codec;
import org.laggard.schemas.state.FleetMemory;

/** Under one key: feeds the fleet's analysis, and publishes its snapshot every second. */
@SuppressWarnings("NullAway.Init") // Flink calls open first.
final class FleetFunction extends KeyedProcessFunction<String, Message, Message> {
  private static final long serialVersionUID = 1;
  private static final long TICK_MILLIS = 1000;

  private final FleetAnalysis analysis;
  private transient ValueState<FleetMemory> state;
  private transient Schedule schedule;
  private transient Rejects rejects;

  FleetFunction(Settings settings) {
    analysis = new FleetAnalysis(settings);
  }

  @Override
  public void open(OpenContext unused) {
    var runtime = getRuntimeContext();
    state = runtime.getState(new ValueStateDescriptor<>("fleet", Records.type(FleetMemory.class)));
    schedule = new Schedule(runtime);
    rejects = new Rejects(runtime);
  }

  @Override
  public void processElement(Message message, Context context, Collector<Message> out)
      throws IOException {
    FleetMemory memory = memory();
    try {
      SpecificRecord record = Codec.decode(message.value());
      if (record instanceof RunSnapshot snapshot) {
        analysis.accept(memory, snapshot);
      } else if (record instanceof NodeCleared cleared) {
        analysis.accept(memory, cleared, context.timestamp());
      } else if (record instanceof Fabric fabric) {
        out.collect(Message.of(Topics.BASELINES, Topics.FABRIC_KEY, fabric));
      } else if (record instanceof Tick tick && tick.getReadUpTo() != null) {
        schedule.start(tick.getReadUpTo().toEpochMilli(), context.timerService());
      }
    } catch (Codec.UndecodableException | RuntimeException e) {
      out.collect(rejects.of(message, e));
    }
    state.update(memory);
  }

  @Override
  public void onTimer(long millis, OnTimerContext context, Collector<Message> out)
      throws IOException {
    TimerService timers = context.timerService();
    if (schedule.takeDue(timers)) {
      long now = timers.currentWatermark();
      FleetMemory memory = memory();
      out.collect(tick(memory, now));
      state.update(memory);
      schedule.noLaterThan((now / TICK_MILLIS + 1) * TICK_MILLIS, timers);
    }
  }

  private Message tick(FleetMemory memory, long now) {
    try {
      return Message.of(Topics.NODES, Topics.FLEET_KEY, analysis.tick(memory, now));
    } catch (RuntimeException e) {
      return rejects.of(Message.tombstone(Topics.NODES, Topics.FLEET_KEY), e);
    }
  }

  private FleetMemory memory() throws IOException {
    FleetMemory known = state.value();
    return known == null ? FleetAnalysis.newMemory() : known;
  }
}
