package org.laggard.server;

import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.laggard.server.http.HttpSettings;
import org.laggard.server.ledger.LateRecords;
import org.laggard.server.ledger.Retention;
import org.laggard.server.warn.Channel;

/**
 * All that a server needs to start.
 *
 * @param kafka client properties, {@code bootstrap.servers} among them
 * @param expectAgent whether an agent starts with the server, so that an empty cluster is not ready
 */
public record ServerSettings(
    Properties kafka,
    Path dataDir,
    HttpSettings http,
    Retention retention,
    boolean expectAgent,
    LateRecords lateRecords,
    Centre centre) {
  /**
   * How the server works with the scheduler and with jobs' owners.
   *
   * @param warnCoreHours from what loss the owner of a job that is not stuck is warned
   * @param drainLimit how many hosts may fail their check at once
   */
  public record Centre(
      boolean readsSlurm, List<Channel> channels, double warnCoreHours, int drainLimit) {}

  /** The properties may hold passwords. */
  @Override
  public String toString() {
    return "ServerSettings[" + dataDir + ", " + http + "]";
  }
}
