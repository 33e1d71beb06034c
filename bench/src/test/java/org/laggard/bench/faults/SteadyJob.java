package org.laggard.bench.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.bench.site.TopicReader;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Topics;

/**
 * A real job of four ranks that runs until it is told to stop, and what must be true of it then.
 */
final class SteadyJob implements AutoCloseable {
  static final String NAME = "steady";
  static final int RANKS = 4;

  private static final int MESSAGE_BYTES = 1024;
  private static final int SUM_OF_RANKS = 6;
  private static final int HEALTHY_SECONDS = 10;

  private final Path folder;
  private final Command.Running running;
  private long steps;

  /** {@code launcher} lacks only the program. */
  SteadyJob(Path folder, Command launcher) {
    this.folder = folder;
    Path source = Checkout.path("bench/src/test/resources/faults/steady.c");
    running = launcher.args(Mpi.OPEN_MPI_4.compile(source, folder.resolve(NAME)), folder).start();
  }

  static boolean hasAPast(JsonNode report) {
    return report.path("calls").findValues("count").stream()
        .anyMatch(count -> count.asLong() > RANKS * 20 * HEALTHY_SECONDS);
  }

  static List<JsonNode> openStragglers(JsonNode report) {
    return report
        .path("findings")
        .valueStream()
        .filter(finding -> finding.path("kind").asText().equals("straggler"))
        .filter(finding -> finding.path("resolvedAt").isNull())
        .toList();
  }

  void slowRankTwo() throws IOException {
    Files.createFile(folder.resolve("slow.2"));
  }

  void stopAndAssertUnharmed() throws IOException {
    Files.createFile(folder.resolve("stop"));
    Command.Result result = running.await(Duration.ofMinutes(2)).orThrow();
    steps = Long.parseLong(result.out().substring(0, result.out().indexOf(' ')));
    assertThat(result.out()).isEqualTo(steps + " " + steps * SUM_OF_RANKS + "\n");
  }

  void assertExact(JsonNode report) {
    assertThat(report.path("state").asText()).isEqualTo("finished");
    for (String call : List.of("MPI_Send", "MPI_Irecv", "MPI_Wait", "MPI_Allreduce")) {
      assertThat(row(report, call).path("count").asLong()).as(call).isEqualTo(steps * RANKS);
    }
    for (String call : List.of("MPI_Send", "MPI_Irecv")) {
      assertThat(row(report, call).path("bytes").asLong())
          .as(call)
          .isEqualTo(steps * RANKS * MESSAGE_BYTES);
    }
    assertThat(report.path("findings").findValuesAsText("id")).doesNotHaveDuplicates();
  }

  /**
   * Looks at all that was ever published, as a replay could leave a false page out of the report.
   */
  static void assertOneStragglerAndNoPage(KafkaSettings kafka) {
    List<Finding> published =
        TopicReader.readAll(kafka, Topics.RUNS, RunSnapshot.class).stream()
            .flatMap(snapshot -> snapshot.getReport().getFindings().stream())
            .toList();
    assertThat(published)
        .noneMatch(finding -> finding.getKind() == FindingKind.STALL)
        .noneMatch(finding -> finding.getSeverity() == Severity.CRITICAL);
    assertThat(
            published.stream()
                .filter(finding -> finding.getKind() == FindingKind.STRAGGLER)
                .filter(finding -> finding.getRanks().contains(2))
                .map(Finding::getId)
                .distinct())
        .hasSize(1);
  }

  @Override
  public void close() {
    running.close();
  }

  private static JsonNode row(JsonNode report, String call) {
    return report
        .path("calls")
        .valueStream()
        .filter(row -> row.path("call").asText().equals(call))
        .findFirst()
        .orElseThrow();
  }
}
