package org.laggard.bench.probe;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.support.Application;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.agent.support.ProbedJob;
import org.laggard.bench.support.Stack;

/** The reports of real applications, through the whole pipeline, against a second tool's counts. */
class ApplicationReportsIT {
  @TempDir Path folder;

  @Test
  void countsAndBytesAreExact() throws IOException {
    Path source = Checkout.path("ingest-agent/src/test/programs/tally_tool.c");
    Path tool = Mpi.OPEN_MPI_4.compile(source, folder.resolve("tally.so"), "-shared", "-fPIC");
    try (Stack stack = Stack.start(folder.resolve("stack"), "--no-prometheus")) {
      for (Application application : Application.values()) {
        ProbedJob job = ProbedJob.in(folder);
        Path tallies = job.directory().resolve("tallies");
        Command launcher =
            Mpi.OPEN_MPI_4
                .mpirun(2)
                .in(job.directory())
                .args("-x", "LD_PRELOAD=" + tool, "sh", "-c", "exec \"$@\" 2>>\"$0\"", tallies);

        application.run(stack.job(application.name(), launcher), job);

        assertAgrees(stack.awaitCompleteReport(application.name()), tallies);
      }
    }
  }

  private static void assertAgrees(JsonNode report, Path tallies) throws IOException {
    List<String[]> lines =
        Files.readAllLines(tallies).stream()
            .filter(line -> line.startsWith("tally "))
            .map(line -> line.split(" ", -1))
            .toList();
    Map<String, Long> counts =
        lines.stream()
            .collect(groupingBy(words -> words[1], summingLong(words -> Long.parseLong(words[2]))));
    long sentBytes = lines.stream().mapToLong(words -> Long.parseLong(words[3])).sum();

    assertThat(counts).hasSizeGreaterThan(4);
    assertThat(
            report
                .path("calls")
                .valueStream()
                .collect(
                    toMap(row -> row.path("call").asText(), row -> row.path("count").asLong())))
        .containsAllEntriesOf(counts);
    assertThat(report.at("/traffic/withinNodeBytes").asLong()).isPositive().isEqualTo(sentBytes);
  }
}
