package org.laggard.report.api;

/** What an operator can tell a server. */
public interface Operations {
  /** The host has been mended: what earlier jobs said against it no longer counts. */
  void clear(String host);

  /** Forgets the host until it is heard again. */
  void retire(String host);

  /** Replaces the list of drained hosts. White space or commas part the names. */
  void setDrained(String names);
}
