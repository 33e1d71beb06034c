package org.laggard.agent.log;

import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts every trouble of one kind, and logs at most one a minute, so none can flood the log. */
public final class Complaints {
  private static final Logger LOG = LoggerFactory.getLogger(Complaints.class);
  private static final long QUIET_NANOS = Duration.ofMinutes(1).toNanos();

  private long count;
  private long loggedNanos;

  public synchronized void add(String sentence) {
    long now = System.nanoTime();
    if (count++ == 0 || now - loggedNanos >= QUIET_NANOS) {
      loggedNanos = now;
      LOG.warn("{}{}", PlainText.of(sentence), count == 1 ? "" : " (" + count + " so far)");
    }
  }

  public synchronized long count() {
    return count;
  }
}
