package org.laggard.bench.agent;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.bench.support.Stack;

/** One user's job on TCP, beside its twin on shared memory. Both have other TCP traffic too. */
class SlowTransportIT {
  @TempDir static Path folder;
  private static Stack stack;

  @BeforeAll
  static void start() throws IOException {
    // Four spinning ranks on two cores must still send enough.
    Path config = folder.resolve("config.toml");
    Files.writeString(config, "verdict.lasting_seconds = 3\nslow_transport.share = 0.01\n");
    stack = Stack.start(folder.resolve("stack"), "--no-prometheus", "--config", config.toString());
  }

  @AfterAll
  static void stop() {
    stack.close();
  }

  @ParameterizedTest
  @CsvSource({"OPEN_MPI_4, OMPI_MCA_btl, vader", "MPICH, UCX_TLS, sm"})
  void findsTheJobOnTcpOnItsFirstRunAndNotItsTwin(Mpi mpi, String setting, String sharedMemory)
      throws IOException {
    Path source = Checkout.path("bench/src/test/c/agent/exchange.c");
    Path program = mpi.compile(source, folder.resolve("exchange-" + mpi));
    Path stop = folder.resolve("stop-" + mpi);
    Command twin = launcher(mpi).env(setting, "self,tcp," + sharedMemory).args(program, stop);
    Command slow = launcher(mpi).env(setting, "self,tcp").args(program, stop);
    try (Command.Running first = stack.job("twin-" + mpi, twin).start();
        Command.Running second = stack.job("tcp-" + mpi, slow).start()) {
      JsonNode finding = stack.awaitFinding("tcp-" + mpi, "slow_transport");
      stack.awaitJson("/api/jobs/twin-" + mpi, job -> job.path("wallSeconds").asDouble() >= 6);
      // It is killed, as MPICH over UCX's TCP sometimes deadlocks in MPI_Finalize by itself.
      assertThat(second.process().isAlive()).isTrue();
      Files.createFile(stop);
      first.await(Duration.ofMinutes(1)).orThrow();

      assertThat(finding.path("summary").asText()).contains("within a node", "at most");
      assertThat(finding.path("advice").asText()).contains(setting + "=self,tcp");
      assertThat(finding.path("coreHoursLost").asDouble()).isPositive();
    }
    JsonNode quiet = stack.awaitCompleteReport("twin-" + mpi);
    assertThat(quiet.at("/traffic/withinNodeBytes").asLong()).isPositive();
    assertThat(quiet.path("findings").findValuesAsText("kind")).doesNotContain("slow_transport");
  }

  /** MPICH has shared memory of its own, and leaves the choice to UCX only with NOLOCAL. */
  private static Command launcher(Mpi mpi) {
    return Command.of("env", "OMPI_MCA_pml=ob1", "OMPI_MCA_btl_tcp_if_include=lo")
        .args("MPIR_CVAR_NOLOCAL=1", "UCX_NET_DEVICES=lo")
        .wrapping(mpi.mpirun(2));
  }
}
