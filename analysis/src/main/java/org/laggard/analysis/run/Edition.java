package org.laggard.analysis.run;

/** Orders one host's records of a run. They are cumulative, so the latest replaces all before. */
record Edition(long agentStartMillis, long sequence) {
  boolean isAfter(Edition other) {
    return agentStartMillis == other.agentStartMillis
        ? sequence > other.sequence
        : agentStartMillis > other.agentStartMillis;
  }
}
