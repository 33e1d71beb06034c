package org.laggard.schemas;

import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that needs a broker. */
public final class KafkaOptions {
  /** Made by {@code laggard setup}, and copied to every node. */
  public static final String NODE_FILE = "/etc/laggard/node.properties";

  @Option(
      names = "--kafka",
      paramLabel = "HOST:PORT",
      description =
          "A broker, or several with commas between (default: bootstrap.servers of --kafka-config).")
  private String bootstrap = "";

  @Option(
      names = "--kafka-config",
      paramLabel = "FILE",
      description =
          "Kafka client properties, for TLS and SASL (default without --kafka: " + NODE_FILE + ").")
  private @Nullable Path configFile;

  public KafkaSettings settings() {
    if (!bootstrap.isEmpty()) {
      return KafkaSettings.load(bootstrap, configFile);
    }
    if (configFile == null && !Files.exists(Path.of(NODE_FILE))) {
      throw UserError.usage(
          "Give --kafka HOST:PORT, or copy "
              + NODE_FILE
              + " from the host on which 'laggard setup' ran.");
    }
    return KafkaSettings.load(configFile != null ? configFile : Path.of(NODE_FILE));
  }
}
