package org.laggard.agent.support;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.laggard.agent.AgentSettings;
import org.laggard.agent.Sampler;
import org.laggard.agent.node.KernelFiles;
import org.laggard.agent.node.NodeClock;
import org.laggard.agent.send.Delivery;
import org.laggard.agent.send.Outlet;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.Sample;

/** Reads a probe directory as the agent does, with no broker, and deletes none of its runs. */
public final class ProbeFiles {
  /** Enough for files that a busy machine was slow to open. */
  private static final int STEPS = 5;

  private ProbeFiles() {}

  /** One sample for each run, live or ended. */
  public static List<RunSample> read(Path directory) throws IOException {
    var settings =
        new AgentSettings(
            KafkaSettings.plain("127.0.0.1:0"),
            AgentSettings.DEFAULT_CLUSTER,
            directory,
            directory,
            Duration.ofSeconds(1),
            AgentSettings.DEFAULT_SPOOL_MIB,
            null);
    var latest = new Latest();
    try (var sampler =
        new Sampler(settings, 0, new KernelFiles(Path.of("/")), new NodeClock(), latest)) {
      for (int step = 0; step < STEPS; step++) {
        sampler.step(false);
      }
    }
    return List.copyOf(latest.byRunId.values());
  }

  private static final class Latest implements Outlet {
    final Map<String, RunSample> byRunId = new LinkedHashMap<>();

    @Override
    public CompletableFuture<Boolean> submit(Sample sample) {
      if (sample.getBody() instanceof RunSample run) {
        byRunId.put(run.getIdentity().getRunId(), run);
      }
      return new CompletableFuture<>();
    }

    @Override
    public Delivery.Health health() {
      return new Delivery.Health(false, null, null, 0, 0);
    }
  }
}
