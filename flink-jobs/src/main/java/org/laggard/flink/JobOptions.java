package org.laggard.flink;

import org.laggard.analysis.model.Settings;
import org.laggard.flink.kafka.TopicSetup;
import org.laggard.schemas.KafkaOptions;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.UserError;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that {@code laggard pipeline} and the job jar share. */
public final class JobOptions {
  private static final int MAX_PARTITIONS = 1024;

  @Mixin private KafkaOptions kafka = new KafkaOptions();

  @Option(
      names = "--partitions",
      paramLabel = "N",
      description =
          "Partitions of the samples and runs topics, if they are created (default: ${DEFAULT-VALUE}).")
  private int partitions = 12;

  @Mixin private SettingsOption config = new SettingsOption();

  public Settings settings() {
    return config.load();
  }

  /** Connects, and creates the topics that are missing. */
  public KafkaSettings prepareKafka() {
    if (partitions < 1 || partitions > MAX_PARTITIONS) {
      throw UserError.usage(
          "--partitions takes 1 to %d, and not %d.".formatted(MAX_PARTITIONS, partitions));
    }
    KafkaSettings settings = kafka.settings();
    TopicSetup.ensure(settings, partitions);
    return settings;
  }
}
