package org.laggard.flink.time;

import java.time.Duration;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.laggard.flink.kafka.Message;
import org.laggard.schemas.Tick;
import org.laggard.schemas.codec.Codec;

/** How each topic moves time. No node's clock and no Flink machine's clock takes part. */
public final class Watermarks {
  /** Ticks reach every live partition, so one this quiet is offline and is not waited for. */
  private static final Duration DEAD_PARTITION = Duration.ofSeconds(10);

  /** How far one partition is read ahead of another, which bounds what waits in memory. */
  private static final Duration MAX_DRIFT = Duration.ofSeconds(10);

  private static final Duration DRIFT_CHECK = Duration.ofMillis(100);

  private Watermarks() {}

  /** The broker's append time. */
  public static WatermarkStrategy<Message> ofSamples() {
    return WatermarkStrategy.<Message>forGenerator(context -> new AppendTime())
        .withIdleness(DEAD_PARTITION)
        .withWatermarkAlignment("samples", MAX_DRIFT, DRIFT_CHECK);
  }

  /** The run job's time, so that the fleet job stands still while that one is behind. */
  public static WatermarkStrategy<Message> ofRuns() {
    return WatermarkStrategy.<Message>forGenerator(context -> new ReadUpTo())
        .withIdleness(DEAD_PARTITION);
  }

  /**
   * For a side input. It is idle and not at the end of time, as that would fire every timer when
   * the main input went idle in an outage.
   */
  public static WatermarkStrategy<Message> none() {
    return WatermarkStrategy.forGenerator(context -> new AlwaysIdle());
  }

  /**
   * Emits from the records and not by the clock, so a backlog passes in steps as live time does.
   */
  private static final class AppendTime implements WatermarkGenerator<Message> {
    private static final long STEP_MILLIS = 250;

    private long nextMillis = Long.MIN_VALUE;

    @Override
    public void onEvent(Message message, long appendMillis, WatermarkOutput output) {
      if (appendMillis >= nextMillis) {
        nextMillis = appendMillis + STEP_MILLIS;
        output.emitWatermark(new Watermark(appendMillis - 1));
      }
    }

    @Override
    public void onPeriodicEmit(WatermarkOutput output) {}
  }

  private static final class ReadUpTo implements WatermarkGenerator<Message> {
    @Override
    public void onEvent(Message message, long appendMillis, WatermarkOutput output) {
      if (!message.isTick()) {
        return;
      }
      try {
        var readUpTo = Codec.decode(message.value(), Tick.class).getReadUpTo();
        if (readUpTo != null) {
          output.emitWatermark(new Watermark(Math.min(readUpTo.toEpochMilli(), appendMillis)));
        }
      } catch (Codec.UndecodableException ignored) {
        // The fleet function gets the same record, and sets it aside.
      }
    }

    @Override
    public void onPeriodicEmit(WatermarkOutput output) {}
  }

  private static final class AlwaysIdle implements WatermarkGenerator<Message> {
    @Override
    public void onEvent(Message message, long appendMillis, WatermarkOutput output) {}

    @Override
    public void onPeriodicEmit(WatermarkOutput output) {
      output.markIdle();
    }
  }
}
