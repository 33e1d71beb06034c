package org.laggard.agent;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.laggard.agent.node.KernelFiles;
import org.laggard.agent.send.Delivery;
import org.laggard.agent.send.Outlet;
import org.laggard.schemas.Heartbeat;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.Sample;
import org.laggard.schemas.codec.Codec;

/** A sampler on a real directory, with a clock and an outlet in the test's hands. */
public final class FakeNode implements Outlet, AutoCloseable {
  public final FakeClock clock = new FakeClock();
  public final List<Sample> sent = new ArrayList<>();

  /** What each sample is answered with. */
  public CompletableFuture<Boolean> answer = CompletableFuture.completedFuture(true);

  private final AgentSettings settings;
  private final Path kernelRoot;
  private Sampler sampler;

  public FakeNode(Path directory) throws IOException {
    this(directory, AgentSettings.DEFAULT_CLUSTER);
  }

  public FakeNode(Path directory, String cluster) throws IOException {
    this(directory, cluster, Path.of("/"));
  }

  public FakeNode(Path directory, FakeKernel kernel) throws IOException {
    this(directory, AgentSettings.DEFAULT_CLUSTER, kernel.root());
  }

  private FakeNode(Path directory, String cluster, Path kernelRoot) throws IOException {
    this.kernelRoot = kernelRoot;
    KafkaSettings unused = KafkaSettings.plain("127.0.0.1:0");
    settings =
        new AgentSettings(
            unused,
            cluster,
            directory,
            directory,
            Duration.ofSeconds(10),
            AgentSettings.DEFAULT_SPOOL_MIB,
            null);
    sampler = newSampler();
  }

  public void restart() throws IOException {
    sampler.close();
    sent.clear();
    sampler = newSampler();
  }

  public void step(boolean intervalDue) {
    sampler.step(intervalDue, intervalDue);
  }

  /** Lets so many seconds go by, with a step after each. */
  public void pass(int seconds) {
    for (int second = 0; second < seconds; second++) {
      clock.advance(Duration.ofSeconds(1));
      step(false);
    }
  }

  /** A busy machine may need several steps to open what an idle one opens in one. */
  public void stepUntil(boolean intervalDue, Callable<Boolean> condition) {
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(5))
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> {
              step(intervalDue);
              return condition.call();
            });
  }

  /** The first run sample from now on that meets the condition. */
  public RunSample next(Predicate<RunSample> condition) {
    int before = runs().size();
    stepUntil(true, () -> runs().stream().skip(before).anyMatch(condition));
    return runs().stream().skip(before).filter(condition).findFirst().orElseThrow();
  }

  public RunSample next() {
    return next(run -> true);
  }

  public List<RunSample> runs() {
    return bodies(RunSample.class);
  }

  public Heartbeat heartbeat() {
    List<Heartbeat> all = bodies(Heartbeat.class);
    return all.get(all.size() - 1);
  }

  public List<Path> rankFiles() throws IOException {
    try (Stream<Path> files = Files.list(settings.probeDirectory())) {
      return files.filter(file -> file.toString().endsWith(".rank")).toList();
    }
  }

  @Override
  public CompletableFuture<Boolean> submit(Sample sample) {
    try {
      sent.add(Codec.decode(Codec.encode(sample), Sample.class));
    } catch (Codec.UndecodableException e) {
      throw new AssertionError(e);
    }
    return answer;
  }

  @Override
  public Delivery.Health health() {
    return new Delivery.Health(true, null, 0L, 0, 0);
  }

  @Override
  public void close() throws IOException {
    sampler.close();
  }

  private <T> List<T> bodies(Class<T> type) {
    return sent.stream().map(Sample::getBody).filter(type::isInstance).map(type::cast).toList();
  }

  private Sampler newSampler() throws IOException {
    return new Sampler(settings, clock.wallMillis(), new KernelFiles(kernelRoot), clock, this);
  }
}
