package org.laggard.agent;

import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.KafkaSettings;

/**
 * All that an agent is told.
 *
 * @param probeDirectory shared with the probe and the launcher hook
 * @param dataDirectory the agent's own, on a disk, for the spool
 * @param host the name to report, or null for the kernel's
 */
public record AgentSettings(
    KafkaSettings kafka,
    String cluster,
    Path probeDirectory,
    Path dataDirectory,
    Duration interval,
    int spoolMib,
    @Nullable String host) {

  public static final String DEFAULT_CLUSTER = "default";
  public static final int DEFAULT_SPOOL_MIB = 256;
}
