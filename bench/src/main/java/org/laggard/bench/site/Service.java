package org.laggard.bench.site;

import java.time.Duration;
import org.laggard.bench.support.Command;

/** A long-running process that can be killed, frozen and started again. */
public final class Service implements AutoCloseable {
  private final Command command;
  private Command.Running running;

  public Service(Command command) {
    this.command = command;
    running = command.start();
  }

  /** With SIGKILL. */
  public void kill() {
    running.close();
  }

  public void start() {
    running = command.start();
  }

  /** Kills it, and starts it again after {@code pause}. */
  public void killFor(Duration pause) throws InterruptedException {
    kill();
    Thread.sleep(pause.toMillis());
    start();
  }

  public void freezeFor(Duration pause) throws InterruptedException {
    freeze(running.process(), pause);
  }

  public static void freeze(Process process, Duration pause) throws InterruptedException {
    signal(process, "STOP");
    try {
      Thread.sleep(pause.toMillis());
    } finally {
      signal(process, "CONT");
    }
  }

  /** Throws, with all that it printed, if it has ended. */
  public void requireAlive() {
    if (!running.process().isAlive()) {
      throw new IllegalStateException("A service has ended: " + running.await(Duration.ZERO));
    }
  }

  @Override
  public void close() {
    kill();
  }

  private static void signal(Process process, String name) {
    Command.of("sh", "-c", "kill -" + name + " " + process.pid()).run().orThrow();
  }
}
