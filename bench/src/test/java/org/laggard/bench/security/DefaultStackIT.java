package org.laggard.bench.security;

import static java.nio.file.attribute.PosixFilePermissions.fromString;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.bench.site.TopicReader;
import org.laggard.bench.support.Stack;
import org.laggard.cli.local.Ports;
import org.laggard.cli.stack.EmbeddedBroker;
import org.laggard.flink.kafka.TopicSetup;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.Sample;
import org.laggard.schemas.Topics;

/** What other users get of a {@code laggard up} that was asked to open nothing. */
class DefaultStackIT {
  private static final String SECRET = "hunter2";
  private static final InetSocketAddress PROMETHEUS = Ports.free();

  @TempDir static Path folder;
  @AutoClose private static Stack stack;
  private static Path program;

  /** On a folder that anyone may read, and in which a broker without passwords has run. */
  @BeforeAll
  static void start() throws IOException {
    Path data = Files.createDirectory(folder.resolve("data"));
    try (var earlier = EmbeddedBroker.start(data.resolve("kafka"), Ports.free())) {
      TopicSetup.ensure(KafkaSettings.plain(earlier.address()));
    }
    Files.writeString(data.resolve("laggard.log"), "earlier");
    Command.of("chmod", "-R", "go+rX", data).run().orThrow();
    List<String> options = List.of("--prometheus-listen", Ports.text(PROMETHEUS));
    stack = Stack.startOn(Ports.LOOPBACK, null, folder, options);
    stack.await("Prometheus", () -> Stack.fetch(prometheus("/-/ready")), Optional::isPresent);
    stack.await("its greeting", stack.process()::err, text -> text.contains("Ctrl-C"));
    program =
        Mpi.OPEN_MPI_4.compile(
            Checkout.path("bench/src/main/c/agent/mostly_asleep.c"), folder.resolve("program"));
  }

  @Test
  void everyPortIsOnLoopbackAndAllButThoseForReadingTakeTheBrokersPassword() {
    List<InetSocketAddress> all = Listeners.of(stack.process());

    assertThat(all).allMatch(address -> address.getAddress().isLoopbackAddress());
    assertThat(all)
        .filteredOn(address -> address.getPort() != stack.url().getPort())
        .filteredOn(address -> address.getPort() != PROMETHEUS.getPort())
        .hasSize(Listeners.INNER_BROKER_PORTS + 1)
        .allSatisfy(Listeners::assertIsABrokersAndRefusesAWrongPassword);
  }

  @Test
  void onlyTheOwnerReachesTheTopics() throws Exception {
    String announced = stack.process().err().replaceFirst("(?s).*Kafka +([\\d.:]+).*", "$1");
    Properties plain = KafkaSettings.plain(announced).properties();
    plain.setProperty("request.timeout.ms", "2000");
    plain.setProperty("default.api.timeout.ms", "2000");

    try (Admin stranger = Admin.create(plain)) {
      assertThat(stranger.deleteTopics(List.of(Topics.REJECTS)).all())
          .failsWithin(Duration.ofMinutes(1));
    }
    try (Admin owner =
        Admin.create(KafkaSettings.load(announced, stack.kafkaConfig()).properties())) {
      assertThat(owner.listTopics().names().get()).contains(Topics.REJECTS);
    }
  }

  @Test
  void whatItKeepsIsTheOwnersAloneAndTheFolderItselfIsLeftAsItWas() throws IOException {
    try (Stream<Path> entries = Files.list(stack.data())) {
      assertThat(entries)
          .isNotEmpty()
          .allSatisfy(
              entry ->
                  assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(entry)))
                      .as("%s", entry)
                      .endsWith("------"));
    }
    assertThat(Files.getPosixFilePermissions(stack.data())).containsAll(fromString("rwxr-xr-x"));
  }

  @Test
  void prometheusDoesNotLetAnotherSitesPageReadIt() throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(prometheus("/api/v1/alerts"))
            .header("Origin", "https://elsewhere.example")
            .build();

    var answer = HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.discarding());

    assertThat(answer.statusCode()).isEqualTo(200);
    assertThat(answer.headers().allValues("Access-Control-Allow-Origin")).isEmpty();
  }

  @Test
  void aSecretGoesNowhereAndCompareStillSaysThatItChanged() {
    stack.job("one", mpirun(SECRET + "a", "ob1")).run().orThrow();
    stack.job("two", mpirun(SECRET + "b", "^cm")).run().orThrow();
    JsonNode report = stack.awaitCompleteReport("one");
    stack.awaitCompleteReport("two");
    String compared = stack.laggard("compare", "one", "two", "--json").run().orThrow().out();

    assertThat(report + compared).doesNotContain(SECRET);
    assertThat(report.at("/software/settings/OMPI_MCA_pml").asText()).isEqualTo("ob1");
    assertThat(report.at("/software/settings").has("OMPI_MCA_my_token")).isTrue();
    assertThat(Stack.parse(compared).path("changes").findValuesAsText("what"))
        .containsExactly("OMPI_MCA_mca_base_env_list", "OMPI_MCA_pml");
    KafkaSettings kafka = stack.ownersKafka();
    assertThat(
            List.of(
                TopicReader.readAll(kafka, Topics.SAMPLES, Sample.class).toString(),
                TopicReader.readAll(kafka, Topics.RUNS, RunSnapshot.class).toString()))
        .allMatch(topic -> topic.contains("OMPI_MCA_my_token") && !topic.contains(SECRET));
    assertThat(filesWith(SECRET, stack.data())).isEmpty();
  }

  private static Command mpirun(String token, String pml) {
    return Mpi.OPEN_MPI_4
        .mpirun(2)
        .args("--mca", "mca_base_env_list", "HF_TOKEN=" + token, "--mca", "pml", pml, program, 0)
        .env("OMPI_MCA_my_token", SECRET)
        .env("OMPI_MCA_opa_precondition_transports", token)
        .env("UCX_CREDENTIAL", SECRET);
  }

  private static String filesWith(String text, Path directory) {
    return Command.of("grep", "-rl", text, directory).run().out();
  }

  private static URI prometheus(String path) {
    return URI.create("http://" + Ports.text(PROMETHEUS) + path);
  }
}
