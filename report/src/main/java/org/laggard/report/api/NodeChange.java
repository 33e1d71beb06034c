package org.laggard.report.api;

import java.time.Instant;

/**
 * What an operator said of a host.
 *
 * @param by the user, where that was proved, and the address that the request came from
 */
public record NodeChange(String host, Instant at, What what, String by) {
  public enum What {
    CLEARED,
    RETIRED,
    DRAINED,
    RESUMED
  }
}
