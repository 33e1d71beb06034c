package org.laggard.agent;

import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.files.ProbeDirectory;
import org.laggard.agent.node.KernelFiles;
import org.laggard.agent.send.KafkaBroker;
import org.laggard.schemas.KafkaOptions;
import org.laggard.schemas.Units;
import org.laggard.schemas.UserError;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code laggard agent}. */
@Command(name = "agent", description = "Sends what the probe records on this node to Kafka.")
public final class AgentCommand implements Callable<Integer> {
  private static final Pattern INTERVAL = Pattern.compile("(\\d{1,6}(?:\\.\\d+)?) ?(ms|s|m)?");
  private static final Duration SHORTEST_INTERVAL = Duration.ofMillis(100);
  private static final Duration LONGEST_INTERVAL = Duration.ofMinutes(5);

  @Mixin private KafkaOptions kafka = new KafkaOptions();

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description =
          "Where records wait while Kafka is away (default: ~/.local/state/laggard/agent-HOST).")
  private @Nullable Path data;

  @Option(
      names = "--interval",
      paramLabel = "DURATION",
      description = "Time between samples, such as 1s or 500ms (default: ${DEFAULT-VALUE}).")
  private String interval = "10s";

  @Option(
      names = "--cluster",
      paramLabel = "NAME",
      description = "The same on all nodes of a cluster (default: ${DEFAULT-VALUE}).")
  private String cluster = AgentSettings.DEFAULT_CLUSTER;

  @Option(
      names = "--host",
      paramLabel = "NAME",
      description =
          "This node's name, for an agent in a container (default: what uname -n prints).")
  private @Nullable String host;

  @Option(
      names = "--spool-mib",
      paramLabel = "N",
      description =
          "Disk space for records that wait for Kafka, in MiB (default: ${DEFAULT-VALUE}).")
  private int spoolMib = AgentSettings.DEFAULT_SPOOL_MIB;

  @Override
  public Integer call() throws InterruptedException {
    KafkaBroker.silenceClient();
    AgentSettings settings = settings();
    Agent agent = Agent.start(settings);
    Runtime.getRuntime().addShutdownHook(new Thread(agent::close));
    LoggerFactory.getLogger(Agent.class)
        .info(
            "Watching {} and sending to {} every {}.",
            settings.probeDirectory(),
            settings.kafka(),
            Units.seconds(settings.interval().toMillis() / 1000.0));
    return agent.awaitEnd() ? 0 : 1;
  }

  AgentSettings settings() {
    if (spoolMib < 1) {
      throw UserError.usage("--spool-mib must be 1 or more, and not " + spoolMib + ".");
    }
    if (cluster.isBlank()) {
      throw UserError.usage("--cluster needs a name.");
    }
    if (host != null && (host.isBlank() || host.contains("/"))) {
      throw UserError.usage("--host needs a name with no slash in it, and not '" + host + "'.");
    }
    return new AgentSettings(
        kafka.settings(),
        cluster,
        ProbeDirectory.locate(),
        data != null ? data : defaultData(),
        interval(),
        spoolMib,
        host);
  }

  private Duration interval() {
    Matcher given = INTERVAL.matcher(interval);
    if (given.matches()) {
      int unitMillis = "ms".equals(given.group(2)) ? 1 : "m".equals(given.group(2)) ? 60_000 : 1000;
      Duration parsed =
          Duration.ofMillis(Math.round(Double.parseDouble(given.group(1)) * unitMillis));
      if (parsed.compareTo(SHORTEST_INTERVAL) >= 0 && parsed.compareTo(LONGEST_INTERVAL) <= 0) {
        return parsed;
      }
    }
    throw UserError.usage(
        "--interval takes a time from 100ms to 5m, such as 10s, and not '" + interval + "'.");
  }

  /** Nodes often share their home directories, so the name holds the host's. */
  private static Path defaultData() {
    return DataDirectory.defaultFor("agent-" + new KernelFiles(Path.of("/")).hostName());
  }
}
