package org.laggard.cli.stack;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.AgentSettings;
import org.laggard.agent.DataDirectory;
import org.laggard.cli.server.ServerOptions;
import org.laggard.flink.SettingsOption;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code laggard up}. */
public final class UpOptions {
  @Option(
      names = "--data",
      paramLabel = "DIR",
      description =
          "Where topics, checkpoints, history and logs are kept (default: ${DEFAULT-VALUE}).")
  Path data = DataDirectory.defaultFor("up");

  @Mixin ServerOptions server = new ServerOptions();

  @Option(
      names = "--kafka-listen",
      paramLabel = "HOST:PORT",
      description =
          "Where other agents may send samples, with no password. Without it the broker takes"
              + " only this stack's own parts.")
  @Nullable String kafkaListen;

  @Option(
      names = "--prometheus-listen",
      paramLabel = "HOST:PORT",
      description = "Where Prometheus listens (default: 127.0.0.1:9090, or a free port).")
  @Nullable String prometheusListen;

  @Option(names = "--no-prometheus", description = "Start no Prometheus, even if there is one.")
  boolean noPrometheus;

  @Option(
      names = "--cluster",
      paramLabel = "NAME",
      description =
          "The cluster's name, as given to other hosts' agents (default: ${DEFAULT-VALUE}).")
  String cluster = AgentSettings.DEFAULT_CLUSTER;

  @Mixin SettingsOption config = new SettingsOption();

  /** From arguments as {@code laggard up} takes them. */
  public static UpOptions parse(String... arguments) {
    return CommandLine.populateCommand(new UpOptions(), arguments);
  }
}
