package org.laggard.bench.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.support.Command;
import org.laggard.bench.site.Rights;
import org.laggard.bench.support.Stack;
import org.laggard.cli.local.Ports;
import org.laggard.schemas.KafkaSettings;

/** A {@code laggard up} that serves other hosts, and the commands that may join it. */
class SharedStackIT {
  private static final String EVERYWHERE = "0.0.0.0";
  private static final String QUICK_JVM = "-XX:TieredStopAtLevel=1";
  private static final InetSocketAddress PROMETHEUS = Ports.free();

  @TempDir static Path folder;
  @AutoClose private static Stack stack;

  @BeforeAll
  static void start() {
    List<String> options = List.of("--prometheus-listen", Ports.text(PROMETHEUS));
    stack = Stack.startOn(EVERYWHERE, Ports.LOOPBACK, folder, options);
    awaitWords(stack.process(), "Ctrl-C");
  }

  @Test
  void makesATokenAndSaysWhereItIs() throws IOException {
    assertThat(get(stack.url().resolve("/api/jobs"), "")).startsWith("401");
    assertThat(stack.process().err()).contains(tokenFile().toString()).doesNotContain(token());
    stack.laggard("jobs").env("LAGGARD_TOKEN", token()).run().orThrow();
  }

  @Test
  void prometheusTakesThatTokenAndScrapesWithIt() throws IOException {
    URI query = URI.create("http://" + Ports.text(PROMETHEUS) + "/api/v1/query?query=up==1");

    assertThat(
            stack.await("Prometheus", () -> get(query, ""), answer -> answer.matches("(?s)[24].*")))
        .startsWith("401");
    assertThat(get(query, "a-wrong-token")).startsWith("401");
    String token = token();
    stack.await("a scrape", () -> get(query, token), answer -> answer.contains("\"laggard\""));
  }

  @Test
  void nothingElseListensButTheBrokerBehindItsPassword() {
    Set<Integer> asked =
        Set.of(
            stack.url().getPort(), PROMETHEUS.getPort(), Ports.parse("", stack.kafka()).getPort());

    assertThat(Listeners.of(stack.process()))
        .filteredOn(address -> !asked.contains(address.getPort()))
        .hasSize(Listeners.INNER_BROKER_PORTS)
        .allSatisfy(Listeners::assertIsABrokersAndRefusesAWrongPassword);
  }

  @Test
  void aClientWithNoPasswordMayOnlyDescribeAndWriteSamples() throws Exception {
    assertThat(Rights.of(KafkaSettings.plain(stack.kafka())))
        .containsExactly("describe samples", "write laggard.samples");
  }

  @Test
  void aPlainAgentIsHeardAndDoctorFindsTheBrokerWell(@TempDir Path node) throws IOException {
    String token = token();
    try (var unused =
        stack
            .laggard("agent", "--kafka", stack.kafka(), "--host", "far-node", "--interval", "1s")
            .args("--data", node.resolve("data"))
            .env("LAGGARD_DIR", node.resolve("probe"))
            .start()) {
      URI nodes = stack.url().resolve("/api/nodes");
      stack.await("the agent", () -> get(nodes, token), answer -> answer.contains("far-node"));
    }

    assertThat(stack.laggard("doctor", "--kafka", stack.kafka()).run().out())
        .contains("ok    broker");
  }

  @Test
  void thePipelineOpensNoPortAndKeepsToItsOwnFolders(@TempDir Path data) throws IOException {
    Path usersFile = Files.createFile(Files.createDirectory(data.resolve("tmp")).resolve("mine"));

    try (var pipeline = asOwner("pipeline").args("--data", data).start()) {
      awaitWords(pipeline, "The jobs read from");

      assertThat(Listeners.of(pipeline)).isEmpty();
      assertThat(usersFile).exists();
      assertThat(readableByOthers(data)).containsExactly("tmp");
    }
  }

  @Test
  void aServerMakesATokenToo(@TempDir Path data) throws IOException {
    int port = Ports.free().getPort();
    URI jobs = URI.create("http://" + Ports.LOOPBACK + ":" + port + "/api/jobs");
    Path tokenFile = data.resolve("reader.token");

    try (var server =
        asOwner("server").args("--data", data, "--listen", EVERYWHERE + ":" + port).start()) {
      awaitWords(server, tokenFile.toString());

      assertThat(get(jobs, "")).startsWith("401");
      assertThat(get(jobs, Files.readString(tokenFile).strip())).startsWith("200");
      assertThat(Listeners.of(server)).map(InetSocketAddress::getPort).containsExactly(port);
      assertThat(readableByOthers(data)).isEmpty();
    }
  }

  private static Command asOwner(String command) {
    return stack
        .laggard(command, "--kafka", stack.ownersKafka().bootstrap())
        .args("--kafka-config", stack.kafkaConfig())
        .env("LAGGARD_JAVA_OPTIONS", QUICK_JVM);
  }

  private static void awaitWords(Command.Running program, String words) {
    stack.await(words, program::err, text -> text.contains(words) || !program.process().isAlive());
    assertThat(program.err()).contains(words);
  }

  private static List<String> readableByOthers(Path data) {
    return Command.of("find", data, "-mindepth", 1, "-maxdepth", 1, "-perm", "/077")
        .args("-printf", "%P\n")
        .run()
        .orThrow()
        .out()
        .lines()
        .toList();
  }

  private static Path tokenFile() {
    return stack.data().resolve("server/reader.token");
  }

  private static String token() throws IOException {
    return Files.readString(tokenFile()).strip();
  }

  /** The status and the body, or the failure. */
  private static String get(URI uri, String password) {
    HttpRequest.Builder request = HttpRequest.newBuilder(uri);
    if (!password.isEmpty()) {
      byte[] login = ("laggard:" + password).getBytes(UTF_8);
      request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(login));
    }
    try {
      var answer =
          HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.ofString());
      return answer.statusCode() + " " + answer.body();
    } catch (IOException | InterruptedException e) {
      return e.toString();
    }
  }
}
