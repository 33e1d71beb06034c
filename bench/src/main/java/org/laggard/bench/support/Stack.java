package org.laggard.bench.support;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.cli.local.Ports;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.UserFiles;
import org.laggard.server.Server;

/** A real {@code laggard up}, on ports and in a folder of its own. */
public final class Stack implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final Duration PAUSE = Duration.ofMillis(200);
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  private final Path folder;
  private final int port = Ports.free().getPort();
  private final String host;
  private final @Nullable String kafka;
  private final List<String> options;
  private final Map<String, Object> environment;
  private Command.Running up;

  private Stack(
      Path folder,
      String host,
      @Nullable String kafkaHost,
      List<String> options,
      Map<String, Object> environment) {
    this.environment = environment;
    this.folder = folder;
    this.host = host;
    this.kafka =
        kafkaHost == null
            ? null
            : Ports.text(new InetSocketAddress(kafkaHost, Ports.free().getPort()));
    this.options = options;
    this.up = launch();
  }

  /** Returns once a job would be seen. */
  public static Stack start(Path folder, String... options) {
    return startOn("127.0.0.1", folder, options);
  }

  /** With the broker on another of this machine's addresses, such as the test cluster's bridge. */
  public static Stack startOn(String kafkaHost, Path folder, String... options) {
    return startOn(Ports.LOOPBACK, kafkaHost, folder, List.of(options));
  }

  /** With the server on {@code host}, and with no {@code --kafka-listen} for a null one. */
  public static Stack startOn(
      String host, @Nullable String kafkaHost, Path folder, List<String> options) {
    return startOn(host, kafkaHost, folder, options, Map.of());
  }

  public static Stack startOn(
      String host,
      @Nullable String kafkaHost,
      Path folder,
      List<String> options,
      Map<String, Object> environment) {
    var stack = new Stack(folder, host, kafkaHost, options, environment);
    try {
      stack.awaitReady();
    } catch (IllegalStateException e) {
      stack.close();
      throw e;
    }
    return stack;
  }

  private Command.Running launch() {
    Command command = laggard("up", "--listen", host + ":" + port);
    environment.forEach(command::env);
    return command
        .args(kafka == null ? new Object[0] : new Object[] {"--kafka-listen", kafka})
        .args("--data", data())
        .args(options.toArray())
        .start();
  }

  private void awaitReady() {
    await("the stack to be ready", () -> fetch(url().resolve("/ready")), Optional::isPresent);
  }

  /**
   * Kills the stack with SIGKILL if it is still there, and starts it on the same data and ports.
   */
  public void restart() {
    up.close();
    up = launch();
    awaitReady();
  }

  public Command.Running process() {
    return up;
  }

  public URI url() {
    return URI.create("http://" + (host.equals("0.0.0.0") ? Ports.LOOPBACK : host) + ":" + port);
  }

  /** Where agents send. It lets nobody read; {@link #ownersKafka} does. */
  public String kafka() {
    return Objects.requireNonNull(kafka, "the stack has no --kafka-listen");
  }

  public Path kafkaConfig() {
    return data().resolve("kafka.properties");
  }

  /** With every right, until the next restart. */
  public KafkaSettings ownersKafka() {
    var file = new Properties();
    try (Reader text = Files.newBufferedReader(kafkaConfig())) {
      file.load(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return KafkaSettings.load(file.getProperty("bootstrap.servers"), kafkaConfig());
  }

  public Path data() {
    return folder.resolve("data");
  }

  public Path probeDirectory() {
    return folder.resolve("probe");
  }

  /** A laggard command that talks to this stack. */
  public Command laggard(String... arguments) {
    return Checkout.laggard(arguments)
        .env("LAGGARD_URL", url())
        .env("LAGGARD_DIR", probeDirectory());
  }

  /** The launcher under {@code laggard run}. */
  public Command job(String name, Command launcher) {
    return laggard("run", "--job", name, "--").wrapping(launcher);
  }

  public String text(String path) {
    return fetch(url().resolve(path), token())
        .orElseThrow(() -> new IllegalStateException(path + " is not 200"));
  }

  public JsonNode json(String path) {
    return parse(text(path));
  }

  public JsonNode awaitJson(String path, Predicate<JsonNode> condition) {
    return awaitJson(url().resolve(path), condition);
  }

  /** Asks any server, Prometheus for one, until its answer meets the condition. */
  public JsonNode awaitJson(URI uri, Predicate<JsonNode> condition) {
    return await(
            uri.toString(),
            () -> fetch(uri, token()).map(Stack::parse),
            json -> json.filter(condition).isPresent())
        .orElseThrow();
  }

  public JsonNode awaitCompleteReport(String job) {
    return awaitJson("/api/jobs/" + job, report -> report.path("complete").asBoolean());
  }

  /** The job's first finding of this kind, open or resolved. */
  public JsonNode awaitFinding(String job, String kind) {
    return finding(awaitJson("/api/jobs/" + job, report -> finding(report, kind).isPresent()), kind)
        .orElseThrow();
  }

  private static Optional<JsonNode> finding(JsonNode report, String kind) {
    return report
        .path("findings")
        .valueStream()
        .filter(finding -> finding.path("kind").asText().equals(kind))
        .findFirst();
  }

  public <T> T await(String what, Supplier<T> probe, Predicate<T> condition) {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (true) {
      T seen = probe.get();
      if (condition.test(seen)) {
        return seen;
      }
      if (up.hasEndedWithin(PAUSE) || Instant.now().isAfter(deadline)) {
        throw new IllegalStateException(
            "Gave up waiting for %s, having last seen %s. The stack said:%n%s"
                .formatted(what, seen, up.err()));
      }
    }
  }

  /** The body of a 200 answer; empty for any other, or none. */
  public static Optional<String> fetch(URI uri) {
    return fetch(uri, null);
  }

  /** Null unless the stack has made one. */
  private @Nullable String token() {
    Path file = data().resolve("server").resolve(Server.READER_TOKEN_FILE);
    return Files.exists(file) ? "Bearer " + UserFiles.read(file).strip() : null;
  }

  public static Optional<String> fetch(URI uri, @Nullable String authorization) {
    try {
      HttpRequest.Builder builder = HttpRequest.newBuilder(uri).timeout(Duration.ofSeconds(20));
      HttpRequest request =
          (authorization == null ? builder : builder.header("Authorization", authorization))
              .build();
      HttpResponse<String> response = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
      return response.statusCode() == 200 ? Optional.of(response.body()) : Optional.empty();
    } catch (IOException e) {
      return Optional.empty();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  public static JsonNode parse(String json) {
    try {
      return new ObjectMapper().readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    up.close();
  }
}
