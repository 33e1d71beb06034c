package org.laggard.server;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Properties;
import org.laggard.server.http.HttpSettings;
import org.laggard.server.ledger.LateRecords;

/**
 * All that a server needs to start.
 *
 * @param kafka client properties, {@code bootstrap.servers} among them
 * @param retention how long a run is kept after its end
 * @param expectAgent whether an agent starts with the server, so that an empty cluster is not ready
 */
public record ServerSettings(
    Properties kafka,
    Path dataDir,
    HttpSettings http,
    Duration retention,
    boolean expectAgent,
    LateRecords lateRecords) {

  /** The properties may hold passwords. */
  @Override
  public String toString() {
    return "ServerSettings[" + dataDir + ", " + http + "]";
  }
}
