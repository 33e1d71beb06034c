package org.laggard.server.slurm;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How many of Slurm's CPUs make a core on each node. A site may count cores, or their threads. */
final class CpusPerCore {
  private static final Duration KEPT = Duration.ofMinutes(30);
  private static final Pattern NODE =
      Pattern.compile("(?m)^(\\S+) (\\d{1,6}) ([1-9]\\d{0,3}) ([1-9]\\d{0,3})$");

  private final SlurmTools tools;
  private final Clock clock;
  private final Map<String, Integer> byNode = new HashMap<>();
  private Instant readAt = Instant.EPOCH;

  CpusPerCore(SlurmTools tools, Clock clock) {
    this.tools = tools;
    this.clock = clock;
  }

  void refresh() {
    if (readAt.plus(KEPT).isAfter(clock.instant())) {
      return;
    }
    readAt = clock.instant();
    try {
      Matcher node =
          NODE.matcher(tools.run("sinfo", "--all", "--noheader", "--Node", "--format=%N %c %X %Y"));
      while (node.find()) {
        int cores = Integer.parseInt(node.group(3)) * Integer.parseInt(node.group(4));
        byNode.put(node.group(1), Math.max(1, Integer.parseInt(node.group(2)) / cores));
      }
    } catch (IOException e) {
      // What was read before still holds, and all else that sacct says is worth having.
    }
  }

  @Nullable Integer on(@Nullable String host) {
    return host == null
        ? null
        : byNode.getOrDefault(host, byNode.get(host.replaceFirst("\\..*", "")));
  }
}
