package org.laggard.flink;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.config.Settings;
import org.laggard.flink.kafka.TopicSetup;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.UserError;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that {@code laggard pipeline} and the job jar share. */
public final class JobOptions {
  private static final int MAX_PARTITIONS = 1024;

  @Option(names = "--kafka", required = true, paramLabel = "HOST:PORT", description = "A broker.")
  private String bootstrap = "";

  @Option(
      names = "--kafka-config",
      paramLabel = "FILE",
      description = "Kafka client properties, for TLS and SASL.")
  private @Nullable Path kafkaConfig;

  @Option(
      names = "--partitions",
      paramLabel = "N",
      description =
          "Of the samples and runs topics, if they are created (default: ${DEFAULT-VALUE}).")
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
    var kafka = KafkaSettings.load(bootstrap, kafkaConfig);
    TopicSetup.ensure(kafka, partitions);
    return kafka;
  }
}
