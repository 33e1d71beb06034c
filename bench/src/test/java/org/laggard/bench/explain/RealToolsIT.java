package org.laggard.bench.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;

/** The command, on what the real IMB and Intel's real launcher print. */
class RealToolsIT {
  @TempDir Path folder;

  @Test
  void readsImbAmongHydrasTraceFromStandardInput() throws IOException {
    assumeTrue(Mpi.INTEL_MPI.isInstalled(), "needs Intel MPI");
    String printed =
        Mpi.INTEL_MPI
            .mpirun(2)
            .env("I_MPI_HYDRA_DEBUG", 1)
            .args(
                Mpi.INTEL_MPI.prefix().resolve("bin/IMB-MPI1"),
                "PingPong",
                "Barrier",
                "-msglog",
                "0:3",
                "-iter",
                2)
            .run()
            .orThrow()
            .out();
    Path file = Files.writeString(folder.resolve("imb.txt"), printed);

    Command.Result result =
        Command.of("sh", "-c", "\"$@\" <\"$0\"", file)
            .wrapping(Checkout.laggard("explain", "-", "--json"))
            .run();

    JsonNode answer = new ObjectMapper().readTree(result.orThrow().out());
    assertThat(answer.get("format").asText()).isEqualTo("imb");
    assertThat(answer.get("tables").findValuesAsText("title"))
        .isEqualTo(List.of("PingPong", "Barrier"));
    assertThat(answer.at("/tables/0").findValuesAsText("bytes"))
        .containsExactly("0", "1", "2", "4", "8");
    assertThat(answer.get("notes").toString())
        .contains("2 ranks reached MPI_Init (PMI init), and 2 reached MPI_Finalize");
  }

  @Test
  void refusesAProgramWithStatusTwoAndTheFormats() {
    Command.Result result = Checkout.laggard("explain", "/bin/sh").run();

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err())
        .hasLineCount(1)
        .contains("aps", "hydra", "rank-times", "size-table", "osu", "imb", "mpip");
  }
}
