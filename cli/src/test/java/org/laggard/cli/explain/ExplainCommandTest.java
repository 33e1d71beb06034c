package org.laggard.cli.explain;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.laggard.schemas.UserError;
import picocli.CommandLine;

class ExplainCommandTest {
  private static final String PING_PONG =
      """
      # Benchmarking PingPong
      # #processes = 2
             #bytes #repetitions      t[usec]   Mbytes/sec
                  0         1000         1.00         0.00
            1048576           40       100.00     10485.76
      """;

  @TempDir Path folder;

  private String file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }

  private static String run(String... arguments) {
    var out = new StringWriter();
    var command = new CommandLine(new ExplainCommand()).setOut(new PrintWriter(out));
    command.parseArgs(arguments);
    command.<ExplainCommand>getCommand().call();
    return out.toString();
  }

  private static JsonNode json(String text) throws IOException {
    return new ObjectMapper().readTree(text);
  }

  @Test
  void jsonHasTheFixedShapeAndLeavesOutWhatIsUnknown() throws IOException {
    var answer = (ObjectNode) json(run(file("imb", PING_PONG), "--json"));

    assertThat(answer.remove("notes")).isNotEmpty();
    assertThat(answer)
        .isEqualTo(
            json(
                """
                {"format": "imb", "ranks": 2, "findings": [], "tables": [{"title": "PingPong", "ranks": 2, "rows": [
                  {"bytes": 0, "microseconds": 1, "megabytesPerSecond": 0},
                  {"bytes": 1048576, "microseconds": 100, "megabytesPerSecond": 10485.76}]}]}
                """));
  }

  @Test
  void severalFilesGiveOneObjectWithTheirComparison() throws IOException {
    String slow = file("slow", PING_PONG.replace("100.00     10485.76", "400.00      2621.44"));

    JsonNode answer = json(run(file("fast", PING_PONG), slow, "--json"));

    assertThat(answer.at("/tables/1/source").asText()).isEqualTo(slow);
    assertThat(answer.at("/findings/0/kind").asText()).isEqualTo("slow_transfer");
    assertThat(answer.get("runs")).hasSize(2);
  }

  @Test
  void plotsAFewRanksAsBarsAndManyAsAHistogram() throws IOException {
    String many =
        IntStream.range(0, 100)
            .mapToObj(rank -> "Rank %d took %d s\n".formatted(rank, rank == 42 ? 20 : 10))
            .collect(joining());

    assertThat(run(file("few", "Rank 0 took 1 s\nRank 1 took 2 s\n")))
        .contains("1 s  " + "█".repeat(16) + "\n", "2 s  " + "█".repeat(32));
    assertThat(run(file("many", many)))
        .contains("imbalance (", "rank 42")
        .containsPattern("10 s +99  █{32}")
        .containsPattern("19 s +1  ▍ +42");
  }

  @Test
  void aMissingFileIsWrongUsage() {
    assertThatThrownBy(() -> run(folder.resolve("absent").toString()))
        .hasMessageContaining("absent")
        .isInstanceOfSatisfying(
            UserError.class, error -> assertThat(error.exitStatus()).isEqualTo(2));
  }

  @ParameterizedTest
  @CsvSource({
    "3h,10800",
    "1h30m,5400",
    "90 min,5400",
    "1.5s,1.5",
    "250ms,0.25",
    "40,40",
    "02:59:30,10770",
    "1-00:00:01,86401",
    "PT3H,10800"
  })
  void readsDurations(String text, double seconds) {
    assertThat(HintFlags.parse(null, text, null, null).wallSeconds()).isEqualTo(seconds);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "0", "-3h", "3 weeks", "3:00", "1h30"})
  void refusesOtherDurations(String text) {
    assertThatThrownBy(() -> HintFlags.parse(null, text, null, null))
        .hasMessageContainingAll("--wall", "'" + text + "'");
  }

  @Test
  void aMegabyteIsAMillionBytes() {
    assertThat(HintFlags.parse(null, null, "500MB", null).bytesPerRank()).isEqualTo(5e8);
    assertThat(HintFlags.parse(null, null, "1MiB", null).bytesPerRank()).isEqualTo(1048576.0);
  }
}
