package org.laggard.flink;

import java.time.Duration;
import java.util.Locale;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.laggard.analysis.model.Settings;
import org.laggard.flink.fleet.FleetJob;
import org.laggard.flink.run.RunJob;
import org.laggard.schemas.KafkaSettings;

/** The two Flink jobs, the same on a MiniCluster and on a site's cluster. */
public enum PipelineJob {
  RUN,
  FLEET;

  /** Part of every savepoint, so it can never change. It divides by every number up to 6, and 8. */
  public static final int MAX_PARALLELISM = 120;

  public static final Duration CHECKPOINT_INTERVAL = Duration.ofMinutes(1);

  /** The job's name in Flink, and its consumer group in Kafka. */
  public String title() {
    return "laggard-" + name().toLowerCase(Locale.ROOT);
  }

  public void define(StreamExecutionEnvironment flink, KafkaSettings kafka, Settings settings) {
    flink.configure(flinkSettings(flink.getConfiguration()));
    switch (this) {
      case RUN -> RunJob.define(flink, kafka, settings, title());
      case FLEET -> FleetJob.define(flink, kafka, settings, title());
    }
  }

  private static Configuration flinkSettings(ReadableConfig site) {
    var own = new Configuration();
    own.set(PipelineOptions.MAX_PARALLELISM, MAX_PARALLELISM);
    own.set(PipelineOptions.GENERIC_TYPES, false);
    own.set(PipelineOptions.OBJECT_REUSE, true);
    own.set(PipelineOptions.AUTO_GENERATE_UIDS, false);
    offer(site, own, CheckpointingOptions.CHECKPOINTING_INTERVAL, CHECKPOINT_INTERVAL);
    offer(site, own, CheckpointingOptions.TOLERABLE_FAILURE_NUMBER, 10);
    offer(
        site,
        own,
        CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
        ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION);
    offer(site, own, RestartStrategyOptions.RESTART_STRATEGY, "exponential-delay");
    offer(
        site,
        own,
        RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_MAX_BACKOFF,
        Duration.ofSeconds(10));
    return own;
  }

  private static <T> void offer(
      ReadableConfig site, Configuration own, ConfigOption<T> option, T value) {
    own.set(option, site.getOptional(option).orElse(value));
  }
}
