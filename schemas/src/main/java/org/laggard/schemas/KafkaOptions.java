package org.laggard.schemas;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that needs a broker. */
public final class KafkaOptions {
  @Option(
      names = "--kafka",
      required = true,
      paramLabel = "HOST:PORT",
      description = "A broker, or several with commas between.")
  private String bootstrap = "";

  @Option(
      names = "--kafka-config",
      paramLabel = "FILE",
      description = "Kafka client properties, for TLS and SASL.")
  private @Nullable Path configFile;

  public KafkaSettings settings() {
    return KafkaSettings.load(bootstrap, configFile);
  }
}
