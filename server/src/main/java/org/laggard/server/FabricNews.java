package org.laggard.server;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.Fabric;
import org.laggard.schemas.Topics;
import org.laggard.server.feed.KafkaConnection;
import org.laggard.server.slurm.SlurmTools;
import org.laggard.server.slurm.SwitchListing;

/**
 * Tells the pipeline of the switches when they change, and now and then in case it has lost them.
 */
final class FabricNews implements Chores.Chore {
  private static final Duration REPEAT_AFTER = Duration.ofHours(6);

  private final KafkaConnection broker;
  private final Clock clock;
  private @Nullable Fabric told;
  private Instant toldAt = Instant.EPOCH;

  FabricNews(KafkaConnection broker, Clock clock) {
    this.broker = broker;
    this.clock = clock;
  }

  @Override
  public void run() throws IOException {
    Fabric fabric = SwitchListing.read(SlurmTools.INSTALLED);
    if (!Objects.equals(fabric, told) || toldAt.plus(REPEAT_AFTER).isBefore(clock.instant())) {
      broker.send(Topics.FABRIC_KEY, fabric);
      told = fabric;
      toldAt = clock.instant();
    }
  }
}
