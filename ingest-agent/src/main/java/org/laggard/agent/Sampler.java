package org.laggard.agent;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.doctor.AgentStatus;
import org.laggard.agent.files.AgentFolder;
import org.laggard.agent.files.Intake;
import org.laggard.agent.files.ProbeDirectory;
import org.laggard.agent.log.Complaints;
import org.laggard.agent.node.KernelFiles;
import org.laggard.agent.node.NodeClock;
import org.laggard.agent.run.Readers;
import org.laggard.agent.run.Runs;
import org.laggard.agent.send.Delivery;
import org.laggard.agent.send.Outlet;
import org.laggard.schemas.Heartbeat;
import org.laggard.schemas.OwnUser;
import org.laggard.schemas.Sample;

/** The agent's work, a step at a time. It has no loop, so tests call it with no thread. */
public final class Sampler implements AutoCloseable {
  static final String VERSION =
      Objects.requireNonNullElse(
          Sampler.class.getPackage().getImplementationVersion(), "unreleased");

  private final AgentSettings settings;
  private final long startMillis;
  private final KernelFiles kernel;
  private final NodeClock clock;
  private final Outlet outlet;
  private final AgentFolder folder;
  private final ExecutorService helpers = Executors.newCachedThreadPool(Sampler::helperThread);
  private final Complaints failures = new Complaints();
  private final Intake intake;
  private final Readers readers;
  private final Runs runs;
  private String host;
  private long sequence;
  private Delivery.@Nullable Health written;
  private long writtenNanos;

  public Sampler(
      AgentSettings settings, long startMillis, KernelFiles kernel, NodeClock clock, Outlet outlet)
      throws IOException {
    this.settings = settings;
    this.startMillis = startMillis;
    this.kernel = kernel;
    this.clock = clock;
    this.outlet = outlet;
    this.host = hostName(settings, kernel);
    this.folder = AgentFolder.of(settings.probeDirectory(), OwnUser.uid());
    folder.prepare();
    this.intake = new Intake(settings.probeDirectory(), helpers);
    this.readers = new Readers(kernel, clock, settings.interval(), helpers);
    this.runs = new Runs(settings.cluster(), intake, readers, folder.memos(), failures);
  }

  /** Reports the runs that are due. */
  public void step(boolean heartbeatDue) {
    step(heartbeatDue, false);
  }

  void step(boolean heartbeatDue, boolean everyRun) {
    readers.beginStep();
    attempt(runs::retire);
    attempt(this::restoreDirectory);
    attempt(runs::discover);
    attempt(() -> runs.report(everyRun, this::send));
    if (heartbeatDue) {
      attempt(() -> beat(false));
    }
    attempt(this::writeStatus);
  }

  /** Reports everything once more, and says that the silence to come is meant. */
  public void leave() {
    readers.beginStep();
    attempt(runs::discover);
    attempt(() -> runs.report(true, this::send));
    attempt(() -> beat(true));
  }

  @Override
  public void close() throws IOException {
    attempt(runs::retire);
    runs.close();
    helpers.shutdown();
    Files.deleteIfExists(folder.status());
    intake.close();
  }

  private interface Task {
    void run() throws IOException;
  }

  private void attempt(Task task) {
    try {
      task.run();
    } catch (IOException | RuntimeException e) {
      failures.add("A step of the agent failed: " + e + ".");
    }
  }

  /** Cleaners empty /dev/shm and /tmp, and the probe records nothing without its directory. */
  private void restoreDirectory() throws IOException {
    if (!Files.isDirectory(folder.memos())) {
      ProbeDirectory.prepare(settings.probeDirectory());
      folder.prepare();
    }
  }

  private CompletableFuture<Boolean> send(SpecificRecord body) {
    return outlet.submit(
        new Sample(
            settings.cluster(),
            host,
            startMillis,
            sequence++,
            clock.monotonicNanos(),
            clock.wallMillis(),
            0L,
            (int) settings.interval().toMillis(),
            body));
  }

  private void beat(boolean leaving) {
    Delivery.Health delivery = outlet.health();
    var unused =
        send(
            new Heartbeat(
                VERSION,
                readers.node(),
                runs.liveRanks(),
                runs.liveCores(),
                delivery.spooledBytes(),
                delivery.droppedRecords(),
                intake.refusedFiles(),
                failures.count(),
                leaving));
    if (runs.isEmpty()) {
      // A node may get its name after the agent has started. A run must stay under one name.
      host = hostName(settings, kernel);
    }
  }

  private void writeStatus() throws IOException {
    Delivery.Health delivery = outlet.health();
    long now = clock.monotonicNanos();
    if (!delivery.equals(written) || now - writtenNanos >= settings.interval().toNanos()) {
      new AgentStatus(now, settings.interval().toMillis(), settings.kafka().bootstrap(), delivery)
          .write(folder.status());
      written = delivery;
      writtenNanos = now;
    }
  }

  private static String hostName(AgentSettings settings, KernelFiles kernel) {
    return Objects.requireNonNullElseGet(settings.host(), kernel::hostName);
  }

  private static Thread helperThread(Runnable task) {
    var thread = new Thread(task, "laggard-agent-helper");
    thread.setDaemon(true);
    return thread;
  }
}
