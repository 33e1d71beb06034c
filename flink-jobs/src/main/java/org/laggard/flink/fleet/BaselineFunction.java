package org.laggard.flink.fleet;

import java.io.IOException;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.streaming.api.TimerService;
import org.apache.flink.streaming.api.functions.co.KeyedCoProcessFunction;
import org.apache.flink.util.Collector;
import org.laggard.analysis.fleet.Baselines;
import org.laggard.flink.kafka.Message;
import org.laggard.flink.kafka.Rejects;
import org.laggard.flink.state.Records;
import org.laggard.schemas.Baseline;
import org.laggard.schemas.Topics;
import org.laggard.schemas.codec.Codec;
import org.laggard.schemas.state.BaselineUpdate;

/**
 * By baseline: learns from finished runs, and publishes a tombstone at expiry. It also reads back
 * what was published, so a job started without its checkpoint goes on from there.
 */
@SuppressWarnings("NullAway.Init") // Flink calls open first.
final class BaselineFunction
    extends KeyedCoProcessFunction<String, BaselineUpdate, Message, Message> {
  private static final long serialVersionUID = 1;

  private transient ValueState<Baseline> state;
  private transient Rejects rejects;

  @Override
  public void open(OpenContext unused) {
    var runtime = getRuntimeContext();
    state = runtime.getState(new ValueStateDescriptor<>("baseline", Records.type(Baseline.class)));
    rejects = new Rejects(runtime);
  }

  @Override
  public void processElement1(BaselineUpdate update, Context context, Collector<Message> out)
      throws IOException {
    Baseline known = state.value();
    Baseline learned = Baselines.learn(known, update);
    if (!learned.equals(known)) {
      keep(learned, context.timerService());
      out.collect(Message.of(Topics.BASELINES, update.getKey(), learned));
    }
  }

  @Override
  public void processElement2(Message published, Context context, Collector<Message> out)
      throws IOException {
    if (published.isTombstone() || published.key().equals(Topics.FABRIC_KEY)) {
      return;
    }
    try {
      Baseline baseline = Codec.decode(published.value(), Baseline.class);
      Baseline known = state.value();
      if (known == null || baseline.getUpdatedAt().isAfter(known.getUpdatedAt())) {
        keep(baseline, context.timerService());
      }
    } catch (Codec.UndecodableException | RuntimeException e) {
      out.collect(rejects.of(published, e));
    }
  }

  @Override
  public void onTimer(long millis, OnTimerContext context, Collector<Message> out) {
    state.clear();
    out.collect(Message.tombstone(Topics.BASELINES, context.getCurrentKey()));
  }

  private void keep(Baseline baseline, TimerService timers) throws IOException {
    long expiresMillis = Baselines.expiresAtMillis(baseline);
    Baseline known = state.value();
    if (known != null) {
      timers.deleteEventTimeTimer(Baselines.expiresAtMillis(known));
    }
    state.update(baseline);
    timers.registerEventTimeTimer(expiresMillis);
  }
}
