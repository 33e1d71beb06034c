package org.laggard.server;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.laggard.schemas.UserError;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Work that recurs, each on a thread of its own, so that one that hangs delays no other. */
final class Chores implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Chores.class);
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(20);

  private final List<Thread> threads = new ArrayList<>();

  interface Chore {
    void run() throws IOException;
  }

  /**
   * A failure is logged when it begins, in a sentence that starts with "Cannot" and the purpose.
   */
  void every(Duration pause, String purpose, Chore chore) {
    var thread = new Thread(() -> repeat(pause, purpose, chore), purpose);
    thread.setDaemon(true);
    thread.start();
    threads.add(thread);
  }

  private static void repeat(Duration pause, String purpose, Chore chore) {
    boolean failing = false;
    while (!Thread.currentThread().isInterrupted()) {
      try {
        chore.run();
        failing = false;
      } catch (IOException | RuntimeException e) {
        if (!failing && !Thread.currentThread().isInterrupted()) {
          LOG.warn("Cannot {}: {}.", purpose, UserError.causeOf(e));
        }
        failing = true;
      }
      LockSupport.parkNanos(Math.max(pause.toNanos(), failing ? PAUSE_AFTER_FAILURE.toNanos() : 0));
    }
  }

  @Override
  public void close() {
    threads.forEach(Thread::interrupt);
  }
}
