package org.laggard.agent.probe;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.laggard.agent.support.Application;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.agent.support.ProbedJob;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.TransferKind;
import org.laggard.schemas.TransferTotal;

/** Programs written by others give the same results under the probe, and their books balance. */
class ApplicationsIT {
  private ProbedJob job;

  @BeforeEach
  void makeJob(@TempDir Path directory) throws IOException {
    job = ProbedJob.in(directory);
  }

  @ParameterizedTest
  @EnumSource
  void givesTheSameResults(Application application) throws IOException {
    List<String> expected = application.run(job.bare(Mpi.OPEN_MPI_4, 2), job);

    List<String> results = application.run(job.probed(Mpi.OPEN_MPI_4, 2), job);

    assertThat(results).hasSizeGreaterThan(5).isEqualTo(expected);
    assertAllThatWasSentArrived();
  }

  @ParameterizedTest
  @ValueSource(strings = {"MPI1", "NBC", "RMA", "P2P"})
  void runsEveryIntelBenchmark(String suite) throws IOException {
    TestPrograms.assumeInstalled(Mpi.INTEL_MPI);
    List<String> expected = rowsOf(suite, job.bare(Mpi.INTEL_MPI, 2));

    List<String> rows = rowsOf(suite, job.probed(Mpi.INTEL_MPI, 2));

    assertThat(rows).hasSizeGreaterThan(10).isEqualTo(expected);
    assertAllThatWasSentArrived();
  }

  /** The title of each table, and of each row the size: the other figures are timings. */
  private static List<String> rowsOf(String suite, Command launcher) {
    launcher.args(Mpi.INTEL_MPI.prefix().resolve("bin/IMB-" + suite), "-msglog", "2:3", "-iter", 2);
    return launcher
        .run()
        .orThrow()
        .out()
        .lines()
        .filter(line -> line.matches("# Benchmarking .*| +\\d+ .*"))
        .map(line -> line.replaceAll("^ +(\\d+) .*", "$1"))
        .toList();
  }

  private void assertAllThatWasSentArrived() throws IOException {
    RunSample sample = job.sample();
    assertThat(sample.getGaps()).isEmpty();
    assertThat(sample.getTransfers()).isNotEmpty();
    assertThat(bytesOf(sample, TransferKind.RECEIVE))
        .isEqualTo(bytesOf(sample, TransferKind.SEND))
        .isEqualTo(sample.getWithinNodeBytes());
  }

  private static long bytesOf(RunSample sample, TransferKind kind) {
    return sample.getTransfers().stream()
        .filter(transfer -> transfer.getKind() == kind)
        .mapToLong(TransferTotal::getBytes)
        .sum();
  }
}
