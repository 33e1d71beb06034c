package org.laggard.agent;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.laggard.agent.files.AgentFolder;
import org.laggard.agent.files.ProbeDirectory;
import org.laggard.agent.node.KernelFiles;
import org.laggard.agent.node.NodeClock;
import org.laggard.agent.send.Delivery;
import org.laggard.agent.send.KafkaBroker;
import org.laggard.agent.send.Outbox;
import org.laggard.schemas.OwnUser;
import org.laggard.schemas.PrivateFiles;
import org.laggard.schemas.UserError;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running node agent: the loop around a {@link Sampler}, and what it holds open. */
public final class Agent implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Agent.class);

  /** The agent looks at the node and its ranks this often, however long the interval. */
  private static final Duration GLANCE = Duration.ofSeconds(1);

  private final Sampler sampler;
  private final Outbox outbox;
  private final Duration interval;
  private final Parts held;
  private final CountDownLatch stopAsked = new CountDownLatch(1);
  private final Thread thread = new Thread(this::loop, "laggard-agent");

  private Agent(AgentSettings settings, Parts held) throws IOException {
    this.held = held;
    interval = settings.interval();
    var clock = new NodeClock();
    long startMillis = claimDirectories(settings, clock, held);
    var broker = held.add(new KafkaBroker(settings.kafka()));
    Path spool = settings.dataDirectory().resolve("spool");
    long spoolLimitBytes = (long) settings.spoolMib() << 20;
    outbox = held.add(Outbox.start(new Delivery(broker, spool, spoolLimitBytes, clock)));
    sampler = new Sampler(settings, startMillis, new KernelFiles(Path.of("/")), clock, outbox);
  }

  /** Returns at once. The broker need not be up: records wait for it in the spool. */
  public static Agent start(AgentSettings settings) {
    var held = new Parts();
    try {
      var agent = new Agent(settings, held);
      agent.thread.start();
      return agent;
    } catch (IOException | RuntimeException e) {
      held.close();
      throw e instanceof UserError error
          ? error
          : UserError.failed("The agent cannot start: " + UserError.causeOf(e) + ".");
    }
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

  /** Returns the agent's start, which is later than any before it even if the clock went back. */
  private static long claimDirectories(AgentSettings settings, NodeClock clock, Parts held)
      throws IOException {
    ProbeDirectory.prepare(settings.probeDirectory());
    var folder = AgentFolder.of(settings.probeDirectory(), OwnUser.uid());
    folder.prepare();
    SoleUse files = held.add(SoleUse.claim(folder.lock(), taken(settings.probeDirectory())));
    Path own = PrivateFiles.folderIfMissing(settings.dataDirectory());
    SoleUse data = held.add(SoleUse.claim(own.resolve("agent.lock"), taken(own)));
    long startMillis =
        Math.max(clock.wallMillis(), Math.max(files.lastStartMillis(), data.lastStartMillis()) + 1);
    files.rememberStart(startMillis);
    data.rememberStart(startMillis);
    return startMillis;
  }

  private static String taken(Path directory) {
    return "Another laggard agent is already using " + directory + ".";
  }

  private void loop() {
    long glancesPerInterval = Math.max(1, interval.dividedBy(GLANCE));
    long periodNanos = interval.toNanos() / glancesPerInterval;
    long next = System.nanoTime();
    try (held;
        sampler) {
      for (long glance = 0; !stopAsked.await(next - System.nanoTime(), NANOSECONDS); glance++) {
        sampler.step(glance % glancesPerInterval == 0);
        // After a long pause, steps are not made up for.
        next = Math.max(next + periodNanos, System.nanoTime() + periodNanos / 2);
      }
      sampler.leave();
      outbox.close();
    } catch (IOException | InterruptedException e) {
      LOG.warn("The agent did not stop cleanly: {}.", e.toString());
    }
  }
}
