package org.laggard.cli.stack;

import java.io.IOException;
import java.io.PrintStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import org.apache.kafka.common.utils.Exit;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.Agent;
import org.laggard.agent.AgentSettings;
import org.laggard.agent.DataDirectory;
import org.laggard.agent.Parts;
import org.laggard.agent.doctor.InstalledPrograms;
import org.laggard.analysis.model.Settings;
import org.laggard.cli.server.ServerOptions;
import org.laggard.flink.PipelineJob;
import org.laggard.flink.kafka.TopicSetup;
import org.laggard.flink.local.LocalPipeline;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.PrivateFiles;
import org.laggard.schemas.UserError;
import org.laggard.server.Server;
import org.laggard.server.ServerSettings;

/** All of laggard in this JVM: the classes that a cluster runs, on a real broker and real Flink. */
public final class LocalStack implements AutoCloseable {
  private static final Duration SAMPLE_INTERVAL = Duration.ofSeconds(1);
  private static final Duration CHECKPOINT_INTERVAL = Duration.ofSeconds(10);
  private static final Duration SITE_INTERVAL = Duration.ofSeconds(10);
  private static final long READY_POLL_MILLIS = 50;

  private final Parts parts;
  private final Path data;
  private final @Nullable Path log;
  private final GuardedBroker broker;
  private final LocalPipeline pipeline;
  private final Server server;
  private final @Nullable Prometheus prometheus;
  private final boolean prometheusWanted;
  private final @Nullable Path tokenFile;

  private LocalStack(UpOptions options, Path probes, Parts parts, Consumer<String> console)
      throws IOException, InterruptedException, ExecutionException {
    this.parts = parts;
    Settings settings = options.config.load();
    SiteFiles site = options.site();
    if (site != null) {
      options.applySite(site);
    }
    options.server.limitLedgerTo(options.disk().ledgerBytes());
    data = DataDirectory.claim(options.data, parts);
    var addresses = Addresses.of(options);
    log = site == null ? logTo(data) : null;
    haltWithASentence(console, log);
    console.accept("Starting laggard, with its data in " + data + " ...");

    PrivateFiles.restrict(data.resolve("prometheus.log"));
    for (String folder : List.of("flink", "server", "agent", "prometheus")) {
      PrivateFiles.folder(data.resolve(folder));
    }
    var flink = new FutureTask<>(() -> LocalPipeline.start(data.resolve("flink"), 1));
    new Thread(flink, "start-flink").start();
    broker = parts.add(new GuardedBroker(data, addresses.kafka(), options));
    KafkaSettings kafka = broker.admitClients();
    TopicSetup.ensure(kafka);
    Path serverData = data.resolve("server");
    ServerSettings serving = options.server.settings(kafka.properties(), serverData, true);
    server = parts.add(Server.start(serving));
    tokenFile = serving.http().tokenFile();
    prometheusWanted = !options.noPrometheus;
    // It holds what the server does, so it takes the same token, or one of its own if it is
    // exposed.
    Path guard =
        tokenFile != null
            ? tokenFile
            : options.server.tokenFileFor(addresses.prometheus(), serverData);
    var web = new Prometheus.Web(addresses.prometheus(), guard, serving.http().tls());
    prometheus = prometheusWanted ? startPrometheus(web) : null;
    pipeline = parts.add(flink.get());
    parts.add(
        Agent.start(
            new AgentSettings(
                kafka,
                options.cluster,
                probes,
                data.resolve("agent"),
                site == null ? SAMPLE_INTERVAL : SITE_INTERVAL,
                AgentSettings.DEFAULT_SPOOL_MIB,
                null)));
    pipeline.run(
        kafka, settings, site == null ? CHECKPOINT_INTERVAL : PipelineJob.CHECKPOINT_INTERVAL);
  }

  /**
   * Returns once a job that writes to {@code probes} would be seen. From here on {@code System.err}
   * is the log file, so {@code console} must hold the real one.
   */
  public static LocalStack start(UpOptions options, Path probes, Consumer<String> console)
      throws InterruptedException {
    var parts = Parts.closedAtExit();
    try {
      var stack = new LocalStack(options, probes, parts, console);
      stack.awaitReady();
      return stack;
    } catch (IOException | ExecutionException | RuntimeException e) {
      parts.close();
      throw e instanceof UserError error
          ? error
          : UserError.failed("laggard could not start: " + UserError.causeOf(e) + ".");
    }
  }

  public URI url() {
    return server.url();
  }

  /** Where its parts are, in whole lines. */
  String summary(Path probes) {
    return """
        laggard is ready at %s
          Kafka       %s
          Prometheus  %s
          Watching    %s
          Log         %s
        """
            .formatted(url(), broker.status(), prometheusStatus(), probes, place(log))
        + (tokenFile == null ? "" : ServerOptions.tokenAdvice(tokenFile) + "\n");
  }

  /** Empty unless Prometheus runs. */
  public Optional<URI> prometheusUrl() {
    return prometheus == null ? Optional.empty() : prometheus.url();
  }

  /** Its address, or why there is none. */
  public String prometheusStatus() {
    if (prometheus == null) {
      return prometheusWanted ? "none on the PATH, so no alert will fire" : "turned off";
    }
    return prometheus
        .url()
        .map(url -> url + " with laggard's alert rules" + prometheus.loginAdvice())
        .orElse("stopped; see " + data.resolve("prometheus.log"));
  }

  /** Waits for as long as the stack works, and then says what stopped it. */
  public String awaitFailure() {
    return pipeline.failure().join();
  }

  @Override
  public void close() {
    parts.close();
  }

  private void awaitReady() throws InterruptedException {
    while (!server.isReady()) {
      if (pipeline.failure().isDone()) {
        throw UserError.failed(awaitFailure());
      }
      Thread.sleep(READY_POLL_MILLIS);
    }
  }

  private @Nullable Prometheus startPrometheus(Prometheus.Web web) throws IOException {
    Optional<Path> program = new InstalledPrograms(System.getenv()).find("prometheus");
    if (program.isEmpty()) {
      return null;
    }
    Path config = server.writePrometheusConfig(data.resolve("prometheus"));
    return parts.add(
        Prometheus.start(
            program.get(), config, web, PrivateFiles.file(data.resolve("prometheus.log"))));
  }

  private static Path logTo(Path data) throws IOException {
    Path log = data.resolve("laggard.log");
    if (Files.exists(log)) {
      Files.move(
          PrivateFiles.restrict(log),
          data.resolve("laggard.log.1"),
          StandardCopyOption.REPLACE_EXISTING);
    }
    System.setErr(
        new PrintStream(
            Files.newOutputStream(PrivateFiles.file(log)), true, StandardCharsets.UTF_8));
    return log;
  }

  private static void haltWithASentence(Consumer<String> console, @Nullable Path log) {
    Exit.setHaltProcedure(
        (status, message) -> {
          console.accept(
              "The broker gave up, as it does on a full disk; " + place(log) + " has the cause.");
          Runtime.getRuntime().halt(1);
        });
  }

  private static String place(@Nullable Path log) {
    return log == null ? "standard error" : log.toString();
  }
}
