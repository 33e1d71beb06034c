package org.laggard.flink.time;

import java.io.IOException;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.TimerService;

/**
 * When the current key's analysis is next due.
 *
 * <p>After an outage the first record moves time across the whole gap, before most agents have
 * reconnected, and every node would look silent. So when time has jumped, the analysis is put off
 * for as long again, up to the time an agent needs to come back.
 */
public final class Schedule {
  private static final long JUMP_MILLIS = 3_000;
  private static final long RECONNECT_MILLIS = 15_000;

  private final ValueState<Long> dueMillis;
  private final ValueState<Long> heldUntilMillis;

  public Schedule(RuntimeContext context) {
    dueMillis = context.getState(new ValueStateDescriptor<>("due", Types.LONG));
    heldUntilMillis = context.getState(new ValueStateDescriptor<>("held-until", Types.LONG));
  }

  /** Makes the analysis due at {@code millis}, if it is not due at all. */
  public void start(long millis, TimerService timers) throws IOException {
    if (dueMillis.value() == null) {
      set(millis, timers);
    }
  }

  /** Brings the analysis forward to {@code millis}, unless it is due sooner or is being held. */
  public void noLaterThan(long millis, TimerService timers) throws IOException {
    Long due = dueMillis.value();
    if (due == null || (millis < due && heldUntilMillis.value() == null)) {
      set(millis, timers);
    }
  }

  /** Whether to run the analysis now. If so, nothing further is due until it is asked for. */
  public boolean takeDue(TimerService timers) throws IOException {
    long now = timers.currentWatermark();
    Long due = dueMillis.value();
    if (due == null || due > now) {
      return false;
    }
    if (now - due > JUMP_MILLIS) {
      long until = now + Math.min(now - due, RECONNECT_MILLIS);
      heldUntilMillis.update(until);
      set(until, timers);
      return false;
    }
    dueMillis.clear();
    heldUntilMillis.clear();
    return true;
  }

  private void set(long millis, TimerService timers) throws IOException {
    Long before = dueMillis.value();
    if (before != null) {
      timers.deleteEventTimeTimer(before);
    }
    dueMillis.update(millis);
    timers.registerEventTimeTimer(millis);
  }
}
