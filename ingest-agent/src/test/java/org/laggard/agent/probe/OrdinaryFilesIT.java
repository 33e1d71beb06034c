package org.laggard.agent.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.laggard.agent.probe.TestPrograms.build;
import static org.laggard.agent.probe.TestPrograms.source;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.agent.support.ProbedJob;
import org.laggard.schemas.FileCounters;

/** The probe's count of bytes is held against the sizes of the files that a rank leaves. */
class OrdinaryFilesIT {
  private ProbedJob job;

  @BeforeEach
  void makeJob(@TempDir Path directory) throws IOException {
    job = ProbedJob.in(directory);
  }

  @ParameterizedTest
  @CsvSource({
    "OPEN_MPI_4, -fpie, -pie",
    "OPEN_MPI_5, -fno-pie, -no-pie",
    "MPICH, -fno-plt, '-Wl,-z,now'",
    "INTEL_MPI, -D_FORTIFY_SOURCE=2, -D_FILE_OFFSET_BITS=64"
  })
  void countsFilesAndNothingElse(Mpi mpi, String option, String other) throws IOException {
    job.probed(mpi, 1).args(build(mpi, "files.c", "-pthread", option, other)).run().orThrow();

    FileCounters io = counters();
    assertThat(io.getWrittenBytes()).isEqualTo(outputBytes());
    assertThat(io.getReadBytes()).isEqualTo(3 * Files.size(job.directory().resolve("posix.out")));
    assertThat(io.getSyncs()).isPositive();
    assertThat(new long[] {io.getReadNanos(), io.getWriteNanos(), io.getSyncNanos()})
        .doesNotContain(0);
    assertThat(io.getPendingNanos()).isNull();
  }

  @ParameterizedTest
  @CsvSource({"files.cpp, -lstdc++", "files.F90, -O2"})
  void countsWhatALanguagesLibraryWrites(String program, String option) throws IOException {
    job.probed(Mpi.OPEN_MPI_4, 1).args(build(Mpi.OPEN_MPI_4, program, option)).run().orThrow();

    assertThat(counters().getWrittenBytes()).isPositive().isEqualTo(outputBytes());
  }

  /** HDF5 writes some of its headers twice, and leaves gaps. */
  @Test
  void countsPythonNumpyAndHdf5() throws IOException {
    job.probed(Mpi.OPEN_MPI_4, 1).args("/usr/bin/python3", source("files.py")).run().orThrow();

    assertThat(counters().getWrittenBytes()).isCloseTo(outputBytes(), withinPercentage(0.1));
  }

  @Test
  void showsAWriteThatNeverReturns() throws IOException {
    Command.Result result =
        job.probed(Mpi.MPICH, 1).args(build(Mpi.MPICH, "files.c", "-pthread"), "die").run();

    assertThat(result.status()).isNotZero();
    assertThat(counters().getWriting()).isTrue();
    assertThat(counters().getWrites()).isZero();
  }

  private FileCounters counters() throws IOException {
    return Objects.requireNonNull(job.sample().getRanks().get(0).getOrdinaryIo());
  }

  private long outputBytes() throws IOException {
    long bytes = 0;
    try (DirectoryStream<Path> files = Files.newDirectoryStream(job.directory(), "*.out")) {
      for (Path file : files) {
        bytes += Files.size(file);
      }
    }
    return bytes;
  }
}
