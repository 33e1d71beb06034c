package org.laggard.bench.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.bench.site.Service;
import org.laggard.bench.support.Stack;
import org.laggard.cli.local.Ports;

class UpIT {
  private static final String REPORT = "/api/jobs/" + SteadyJob.NAME;

  @TempDir static Path folder;
  private static Stack stack;

  @BeforeAll
  static void start() throws Exception {
    stack = Stack.start(Files.createDirectory(folder.resolve("with a space")));
  }

  @AfterAll
  static void stop() {
    stack.close();
  }

  @Test
  void resumesAfterSigkillWithItsOpenFinding() throws Exception {
    Command launcher = stack.job(SteadyJob.NAME, Mpi.OPEN_MPI_4.mpirun(SteadyJob.RANKS));
    try (var job = new SteadyJob(folder, launcher)) {
      stack.awaitJson(REPORT, SteadyJob::hasAPast);
      job.slowRankTwo();
      JsonNode before = stack.awaitJson(REPORT, now -> !SteadyJob.openStragglers(now).isEmpty());
      if (FaultsIT.isChosen("freeze laggard up")) {
        Service.freeze(stack.process().process(), Duration.ofSeconds(15));
      }

      killAndAssertThatPrometheusGoesToo();
      stack.restart();
      Instant restarted = Instant.now();
      JsonNode after =
          stack.awaitJson(
              REPORT, now -> Instant.parse(now.path("updatedAt").asText()).isAfter(restarted));

      assertThat(after.path("findings").findValuesAsText("id"))
          .contains(SteadyJob.openStragglers(before).get(0).path("id").asText());
      job.stopAndAssertUnharmed();
      job.assertExact(stack.awaitCompleteReport(SteadyJob.NAME));
      SteadyJob.assertOneStragglerAndNoPage(stack.ownersKafka());
    }
  }

  @Test
  void refusesASecondStackOnTheSameDataOrPort() {
    String free = Ports.text(Ports.free());
    Path other = folder.resolve("other");

    assertRefused(
        stack.laggard("up", "--listen", free).args("--data", stack.data()), "Another laggard");
    assertRefused(
        stack.laggard("up", "--listen", stack.url().getAuthority()).args("--data", other),
        "give another --listen");
    assertRefused(
        stack
            .laggard("up", "--listen", free, "--kafka-listen", stack.kafka())
            .args("--data", other),
        "give another --kafka-listen");
  }

  @Test
  void saysInOneSentenceThatTheBrokerIsUnreachable() throws Exception {
    Path impatient =
        Files.writeString(
            folder.resolve("kafka.properties"),
            "default.api.timeout.ms=500\nrequest.timeout.ms=500");

    assertRefused(
        stack
            .laggard("pipeline", "--kafka", Ports.text(Ports.free()))
            .args("--kafka-config", impatient, "--data", folder.resolve("pipeline")),
        "did not answer");
  }

  private static void killAndAssertThatPrometheusGoesToo() {
    Process up = stack.process().process();
    List<ProcessHandle> children = up.children().toList();
    assertThat(children).isNotEmpty();
    up.destroyForcibly();
    // An orphan may stay a zombie, which has no command.
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> children.stream().allMatch(child -> child.info().command().isEmpty()));
  }

  private static void assertRefused(Command command, String words) {
    Command.Result result = command.run();
    assertThat(result.err()).hasLineCount(1).contains(words);
    assertThat(result.status()).isEqualTo(1);
  }
}
