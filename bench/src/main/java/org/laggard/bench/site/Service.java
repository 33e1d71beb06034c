package org.laggard.bench.site;

import java.time.Duration;
import org.laggard.agent.support.Command;

/** A long-running process that can be killed, frozen and started again. */
public final class Service implements AutoCloseable {
  private Command command;
  private Command.Running running;
  private boolean killed;

  public Service(Command command) {
    this.command = command;
    running = command.start();
  }

  /** Kills it with SIGKILL, and starts it again. */
  public void killAndRestart() {
    replaceWith(command);
  }

  /** Until it is restarted, it may be missing. */
  public void kill() {
    running.close();
    killed = true;
  }

  public void replaceWith(Command other) {
    running.close();
    killed = false;
    command = other;
    running = other.start();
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
    if (!killed && !running.process().isAlive()) {
      throw new IllegalStateException("A service has ended: " + running.await(Duration.ZERO));
    }
  }

  @Override
  public void close() {
    running.close();
  }

  private static void signal(Process process, String name) {
    Command.of("sh", "-c", "kill -" + name + " " + process.pid()).run().orThrow();
  }
}
