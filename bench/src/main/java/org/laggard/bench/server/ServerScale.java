package org.laggard.bench.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.bench.support.Stack;
import org.laggard.cli.local.Ports;
import org.laggard.cli.stack.EmbeddedBroker;
import org.laggard.flink.kafka.TopicSetup;
import org.laggard.schemas.KafkaSettings;
import org.laggard.server.ledger.Ledger;
import picocli.CommandLine;
import picocli.CommandLine.Option;

@CommandLine.Command(
    name = "server-scale",
    mixinStandardHelpOptions = true,
    description = "Times a real 'laggard server' with a long history, under a busy fleet.")
public final class ServerScale implements Callable<Integer> {
  private static final int BACKLOG_INTERVALS = 12;
  private static final int TRIES = 7;
  private static final int NODES_PER_GIB = 40_000;
  private static final String SECRET = "proxy-secret";

  @Option(names = "--runs", description = "Ended runs to store (default: ${DEFAULT-VALUE}).")
  private int runs = 1_000_000;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Keeps the ledger for the next time (default: ${DEFAULT-VALUE}).")
  private Path data = Checkout.path("bench/target/server-scale");

  @Option(
      names = "--nodes",
      description = "With half as many running jobs (default: ${DEFAULT-VALUE}).")
  private int nodes = MadeUpRuns.NODES;

  @Option(names = "--fill-only", description = "Store the runs, and measure nothing.")
  private boolean fillOnly;

  private final String listen = Ports.text(Ports.free());

  private @Nullable String authorization;

  public static void main(String[] args) {
    System.exit(new CommandLine(new ServerScale()).execute(args));
  }

  @Override
  public Integer call() throws IOException, SQLException {
    Path ledger = data.resolve(runs + "-runs");
    if (!Files.exists(ledger)) {
      FileUtils.deleteDirectory(data.resolve("filling").toFile());
      PastRuns.store(data.resolve("filling"), runs);
      Files.move(data.resolve("filling"), ledger);
    }
    System.out.printf(
        "%,d stored runs in %,d MB%n",
        runs, Files.size(ledger.resolve(Ledger.FILE_NAME)) / 1_000_000);
    if (!fillOnly) {
      Path scratch = Files.createTempDirectory("laggard-scale-");
      try (var broker = EmbeddedBroker.start(scratch.resolve("kafka"), Ports.free())) {
        Files.copy(ledger.resolve(Ledger.FILE_NAME), scratch.resolve(Ledger.FILE_NAME));
        measure(KafkaSettings.plain(broker.address()), scratch);
      } finally {
        FileUtils.deleteDirectory(scratch.toFile());
      }
    }
    return 0;
  }

  private void measure(KafkaSettings kafka, Path scratch) throws IOException {
    TopicSetup.ensure(kafka, 12);
    Instant now = Instant.now();
    ExecutorService player = Executors.newSingleThreadExecutor();
    try (var fleet = new BusyFleet(kafka, now.minus(Duration.ofHours(2)), nodes)) {
      long records = 0;
      for (int ago = BACKLOG_INTERVALS; ago > 0; ago--) {
        records = fleet.publish(now.minus(BusyFleet.INTERVAL.multipliedBy(ago)));
      }
      try (var server =
          Checkout.laggard("server", "--kafka", kafka.bootstrap(), "--listen", listen)
              .args(
                  "--data",
                  scratch,
                  "--proxy-secret-file",
                  Files.writeString(scratch.resolve("secret"), SECRET))
              .env("PATH", standInForSlurm(scratch) + ":" + System.getenv("PATH"))
              .env("LAGGARD_JAVA_OPTIONS", "-Xmx" + (1 + nodes / NODES_PER_GIB) + "g")
              .start()) {
        timeCatchingUp(server, records);
        Future<?> playing =
            player.submit(
                () -> {
                  fleet.play();
                  return null;
                });
        timeMetrics(scratch);
        pages().forEach(this::time);
        for (String user : List.of("user-0", "coordinator")) {
          System.out.println("As " + user + ":");
          authorization =
              "Basic " + Base64.getEncoder().encodeToString((user + ":" + SECRET).getBytes(UTF_8));
          String own = Stack.parse(get("/api/jobs?ended=true&limit=1")).at("/0/runId").asText();
          Stream.of(
                  "/",
                  "/jobs",
                  "/jobs?days=0",
                  "/jobs?days=0&order=newest",
                  "/jobs?search=case-1",
                  "/jobs?finding=slow_io",
                  "/jobs/" + own,
                  "/batches/" + own,
                  "/compare?b=" + own,
                  "/nodes",
                  "/nodes/" + MadeUpRuns.host(42),
                  "/capacity")
              .forEach(this::time);
        }
        authorization = null;
        System.out.printf("Lag at the end: %.1f s%n", metric("laggard_pipeline_lag_seconds"));
        playing.cancel(true);
      }
    } finally {
      player.shutdownNow();
    }
  }

  /** It knows only that one user coordinates the largest account. */
  private static Path standInForSlurm(Path scratch) throws IOException {
    Path folder = Files.createDirectory(scratch.resolve("bin"));
    for (String name : List.of("sacct", "sacctmgr", "scontrol")) {
      Files.setAttribute(
          Files.writeString(folder.resolve(name), "#!/bin/sh\necho 'coordinator|account-0'\n"),
          "unix:mode",
          0755);
    }
    return folder;
  }

  private void timeCatchingUp(Command.Running server, long records) {
    await(server, () -> Stack.fetch(uri("/healthy")).isPresent());
    long startNanos = System.nanoTime();
    await(server, () -> metric("laggard_server_records_total") >= records);
    double seconds = (System.nanoTime() - startNanos) / 1e9;
    long fleetSeconds = BusyFleet.INTERVAL.multipliedBy(BACKLOG_INTERVALS).toSeconds();
    System.out.printf(
        "Caught up on %d s of the fleet (%,d records) in %.1f s from a cold start: %.1f times its pace%n",
        fleetSeconds, records, seconds, fleetSeconds / seconds);
  }

  private void timeMetrics(Path scratch) throws IOException {
    String metrics = get("/metrics");
    Path file = Files.writeString(scratch.resolve("metrics"), metrics);
    Command.of("sh", "-c", "promtool check metrics < \"$0\"", file).run().orThrow();
    System.out.printf(
        "%,.0f nodes, %,.0f running jobs, %,.0f open findings: %,d series, which promtool passes%n",
        sum(metrics, "laggard_nodes{"),
        sum(metrics, "mpi_running_jobs"),
        sum(metrics, "mpi_findings{"),
        metrics.lines().filter(line -> !line.startsWith("#")).count());
    System.out.println("While the fleet plays on, in ms:\n first median  worst     kB");
    time("/metrics");
  }

  private List<String> pages() {
    LocalDate longAgo = LocalDate.now(ZoneOffset.UTC).minusDays(89);
    return List.of(
        "/",
        "/jobs",
        "/jobs?user=user-0",
        "/jobs?user=user-0&order=newest",
        "/jobs?account=account-7&finding=straggler",
        "/jobs?partition=partition-0&application=app-599",
        "/jobs?partition=partition-0&order=newest",
        "/jobs?finding=slow_io",
        "/jobs?host=" + MadeUpRuns.host(42),
        "/jobs?since=" + longAgo,
        "/jobs/1",
        "/jobs/app-0-case-0",
        "/jobs/" + BusyFleet.LARGE_JOB,
        "/jobs/" + BusyFleet.LARGEST_JOB,
        "/nodes",
        "/nodes/" + MadeUpRuns.host(42),
        "/capacity",
        "/capacity?by=user&from=" + longAgo,
        "/capacity?account=account-0&from=" + longAgo,
        "/api/jobs/app-0-case-0/comparable",
        "/api/findings",
        "/api/nodes");
  }

  private void time(String path) {
    long[] millis = new long[TRIES];
    int length = 0;
    for (int i = 0; i < millis.length; i++) {
      long startNanos = System.nanoTime();
      length = get(path).length();
      millis[i] = (System.nanoTime() - startNanos) / 1_000_000;
    }
    long first = millis[0];
    Arrays.sort(millis, 1, TRIES);
    System.out.printf(
        "%6d %6d %6d %6d  %s%n",
        first, millis[1 + TRIES / 2], millis[TRIES - 1], length / 1000, path);
  }

  private double metric(String name) {
    return sum(get("/metrics"), name);
  }

  static double sum(String metrics, String start) {
    return metrics
        .lines()
        .filter(line -> line.startsWith(start))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  private String get(String path) {
    return Stack.fetch(uri(path), authorization)
        .orElseThrow(() -> new IllegalStateException(path + " failed"));
  }

  private URI uri(String path) {
    return URI.create("http://" + listen + path);
  }

  /** A large fleet's metrics are costly, so they are asked for less often. */
  private void await(Command.Running server, BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      if (server.hasEndedWithin(Duration.ofSeconds(1 + nodes / 20_000))) {
        throw new IllegalStateException("The server ended: " + server.err());
      }
    }
  }
}
