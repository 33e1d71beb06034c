package org.laggard.agent;

import static java.nio.file.attribute.PosixFilePermissions.asFileAttribute;
import static java.nio.file.attribute.PosixFilePermissions.fromString;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CountDownLatch;
import org.laggard.agent.files.AgentFolder;
import org.laggard.agent.files.ProbeDirectory;
import org.laggard.agent.node.KernelFiles;
import org.laggard.agent.node.NodeClock;
import org.laggard.agent.send.Delivery;
import org.laggard.agent.send.KafkaBroker;
import org.laggard.agent.send.Outbox;
import org.laggard.schemas.UserError;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running node agent: the loop around a {@link Sampler}, and what it holds open. */
public final class Agent implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Agent.class);

  /** The agent looks this often for runs that are new or have ended, however long the interval. */
  private static final Duration GLANCE = Duration.ofSeconds(1);

  private final Sampler sampler;
  private final Outbox outbox;
  private final Duration interval;
  private final Deque<AutoCloseable> held;
  private final CountDownLatch stopAsked = new CountDownLatch(1);
  private final Thread thread = new Thread(this::loop, "laggard-agent");

  private Agent(Sampler sampler, Outbox outbox, Duration interval, Deque<AutoCloseable> held) {
    this.sampler = sampler;
    this.outbox = outbox;
    this.interval = interval;
    this.held = held;
  }

  /** Returns at once. The broker need not be up: records wait for it in the spool. */
  public static Agent start(AgentSettings settings) {
    Deque<AutoCloseable> held = new ArrayDeque<>();
    try {
      Agent agent = assemble(settings, held);
      agent.thread.start();
      return agent;
    } catch (IOException e) {
      release(held);
      throw UserError.failed("The agent cannot start: " + causeOf(e) + ".");
    } catch (RuntimeException e) {
      release(held);
      throw e;
    }
  }

  /** Whether the broker has acknowledged a record, and has not failed since. */
  public boolean isDelivering() {
    Delivery.Health health = outbox.health();
    return health.reached() && health.problem() == null;
  }

  /** Returns when the agent has stopped, and says whether it was asked to. */
  public boolean awaitEnd() throws InterruptedException {
    thread.join();
    return stopAsked.getCount() == 0;
  }

  /** Reports all runs once more, sends a leaving heartbeat, and spools what cannot be sent. */
  @Override
  public void close() {
    stopAsked.countDown();
    try {
      awaitEnd();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static Agent assemble(AgentSettings settings, Deque<AutoCloseable> held)
      throws IOException {
    NodeClock clock = NodeClock.system();
    long startMillis = claimDirectories(settings, clock, held);
    var broker = new KafkaBroker(settings.kafka());
    held.push(broker);
    Path spool = settings.dataDirectory().resolve("spool");
    Outbox outbox = Outbox.start(new Delivery(broker, spool, settings.spoolLimitBytes(), clock));
    held.pop();
    held.push(outbox);
    var sampler = new Sampler(settings, startMillis, new KernelFiles(Path.of("/")), clock, outbox);
    return new Agent(sampler, outbox, settings.interval(), held);
  }

  /** Returns the agent's start, which is later than any before it even if the clock went back. */
  private static long claimDirectories(
      AgentSettings settings, NodeClock clock, Deque<AutoCloseable> held) throws IOException {
    ProbeDirectory.prepare(settings.probeDirectory());
    var folder = AgentFolder.of(settings.probeDirectory(), ProbeDirectory.ownUid());
    folder.prepare();
    SoleUse files = SoleUse.claim(folder.lock(), settings.probeDirectory());
    held.push(files);
    Files.createDirectories(settings.dataDirectory(), asFileAttribute(fromString("rwx------")));
    SoleUse data =
        SoleUse.claim(settings.dataDirectory().resolve("agent.lock"), settings.dataDirectory());
    held.push(data);
    long startMillis =
        Math.max(clock.wallMillis(), Math.max(files.lastStartMillis(), data.lastStartMillis()) + 1);
    files.rememberStart(startMillis);
    data.rememberStart(startMillis);
    return startMillis;
  }

  private void loop() {
    long glancesPerInterval = Math.max(1, interval.dividedBy(GLANCE));
    long periodNanos = interval.toNanos() / glancesPerInterval;
    long next = System.nanoTime();
    try (sampler) {
      for (long glance = 0; !stopAsked.await(next - System.nanoTime(), NANOSECONDS); glance++) {
        sampler.step(glance % glancesPerInterval == 0);
        // After a long pause, steps are not made up for.
        next = Math.max(next + periodNanos, System.nanoTime() + periodNanos / 2);
      }
      sampler.leave();
      outbox.close();
    } catch (IOException | InterruptedException e) {
      LOG.warn("The agent did not stop cleanly: {}.", e.toString());
    } finally {
      release(held);
    }
  }

  private static void release(Deque<AutoCloseable> held) {
    while (!held.isEmpty()) {
      try {
        held.pop().close();
      } catch (Exception e) {
        LOG.warn("The agent did not stop cleanly: {}.", e.toString());
      }
    }
  }

  private static String causeOf(IOException failure) {
    if (failure instanceof AccessDeniedException denied) {
      return "this user may not write to " + denied.getFile();
    }
    if (failure instanceof FileAlreadyExistsException exists) {
      return exists.getFile() + " is not a directory";
    }
    if (failure instanceof FileSystemException other && other.getReason() == null) {
      return other.getFile() + " cannot be created";
    }
    return String.valueOf(failure.getMessage());
  }
}
