package org.laggard.agent.probe;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.agent.probe.TestPrograms.assertCountedExactly;
import static org.laggard.agent.probe.TestPrograms.assumeInstalled;
import static org.laggard.agent.probe.TestPrograms.build;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.laggard.agent.probe.TestPrograms.Sum;
import org.laggard.agent.support.Mpi;
import org.laggard.agent.support.ProbedJob;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.TransferTotal;

/** One library gives exact counts and bytes on every MPI and from every language. */
class MatrixIT {
  private ProbedJob job;

  @BeforeEach
  void makeJob(@TempDir Path directory) throws IOException {
    job = ProbedJob.in(directory);
  }

  @ParameterizedTest
  @EnumSource
  void countsMessages(Mpi mpi) throws IOException {
    RunSample sample = runExactly(mpi, 2, build(mpi, "messages.c"));

    assertThat(sample.getSoftware().getFamily().name())
        .isEqualTo(mpi.name().replaceFirst("MVAPICH|MPICH_.*", "MPICH"));
    assertThat(sample.getWithinNodeBytes())
        .isEqualTo(sample.getRanks().stream().mapToLong(RankSample::getSentBytes).sum())
        .isPositive();
  }

  /** MVAPICH 4.1 does not get through this program, with the probe or without. */
  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "MVAPICH")
  void countsCollectives(Mpi mpi) throws IOException {
    runExactly(mpi, 3, build(mpi, "collectives.c"));
  }

  @ParameterizedTest
  @EnumSource
  void countsOneSidedAndFileAccess(Mpi mpi) throws IOException {
    RunSample sample = runExactly(mpi, 2, build(mpi, "access.c"));

    assertThat(sample.getRanks()).extracting(RankSample::getFileOperations).containsOnly(29L);
    assertThat(sample.getRanks()).extracting(RankSample::getFileBytes).containsOnly(848L);
  }

  @ParameterizedTest
  @EnumSource
  void countsThreadsThatCallAtOnce(Mpi mpi) throws IOException {
    runExactly(mpi, 2, build(mpi, "threads.c"));
  }

  @ParameterizedTest
  @CsvSource({
    "MPICH, messages.c, 2",
    "MPICH, collectives.c, 3",
    "MPICH, access.c, 2",
    "MPICH_STANDARD_ABI, messages.c, 2",
    "INTEL_MPI, messages.c, 2"
  })
  void countsLargeCountForms(Mpi mpi, String program, int ranks) throws IOException {
    runExactly(mpi, ranks, build(mpi, program, "-DLARGE"));
  }

  @Test
  void leavesOutTheCallsThatRomioMakes() throws IOException {
    Path program = build(Mpi.OPEN_MPI_4, "ring.cpp", "-lstdc++");

    job.probed(Mpi.OPEN_MPI_4, 2).env("OMPI_MCA_io", "romio321").args(program).run().orThrow();

    assertCountedRing();
  }

  @ParameterizedTest
  @EnumSource
  void countsCxx(Mpi mpi) throws IOException {
    job.probed(mpi, 2).args(build(mpi, "ring.cpp", "-lstdc++")).run().orThrow();

    assertCountedRing();
  }

  /** Intel's mpi_f08 needs a module file that its runtime package lacks. */
  @ParameterizedTest
  @CsvSource({
    "OPEN_MPI_4, MPIF_H", "OPEN_MPI_4, USE_MPI", "OPEN_MPI_4, USE_MPI_F08",
    "OPEN_MPI_5, MPIF_H", "OPEN_MPI_5, USE_MPI", "OPEN_MPI_5, USE_MPI_F08",
    "MPICH, MPIF_H", "MPICH, USE_MPI", "MPICH, USE_MPI_F08",
    "MVAPICH, MPIF_H", "MVAPICH, USE_MPI", "MVAPICH, USE_MPI_F08",
    "INTEL_MPI, MPIF_H", "INTEL_MPI, USE_MPI"
  })
  void countsFortran(Mpi mpi, String binding) throws IOException {
    Path program = build(mpi, "ring.F90", "-D" + binding, "-fallow-argument-mismatch");

    job.probed(mpi, 2).args(program).run().orThrow();

    assertCountedRing();
  }

  /** Debian's mpi4py is built for Open MPI 4, whose ABI Open MPI 5 keeps. */
  @ParameterizedTest
  @EnumSource(names = {"OPEN_MPI_4", "OPEN_MPI_5"})
  void countsPython(Mpi mpi) throws IOException {
    assumeInstalled(mpi);
    job.probed(mpi, 2)
        .args("LD_LIBRARY_PATH=" + mpi.prefix().resolve("lib"))
        .args("/usr/bin/python3", TestPrograms.source("ring.py"))
        .run()
        .orThrow();

    assertCountedRing();
    assertThat(job.sample().getSoftware().getFamily().name()).isEqualTo(mpi.name());
    assertThat(job.sample().getSoftware().getExecutables().get(0).getName()).isEqualTo("ring.py");
  }

  private RunSample runExactly(Mpi mpi, int ranks, Path program) throws IOException {
    job.probed(mpi, ranks).args(program).run().orThrow();
    RunSample sample = job.sample();
    assertCountedExactly(job, sample);
    assertThat(sample.getGaps()).isEmpty();
    assertThat(sample.getRanks()).hasSize(ranks);
    assertThat(sample.getTransfers().stream().mapToLong(TransferTotal::getBytes).sum())
        .as("every byte is in one row of the table by size")
        .isEqualTo(TestPrograms.counted(sample).values().stream().mapToLong(Sum::bytes).sum());
    return sample;
  }

  private void assertCountedRing() throws IOException {
    RunSample sample = job.sample();
    assertThat(sample.getRanks()).extracting(RankSample::getPhase).containsOnly(RankPhase.EXITED);
    assertThat(TestPrograms.counted(sample))
        .containsOnly(
            entry("MPI_Comm_dup", new Sum(2, 0)),
            entry("MPI_Irecv", new Sum(20, 2000)),
            entry("MPI_Isend", new Sum(20, 2000)),
            entry("MPI_Waitall", new Sum(20, 0)),
            entry("MPI_Send", new Sum(1, 28)),
            entry("MPI_Recv", new Sum(1, 28)),
            entry("MPI_Allreduce", new Sum(2, 24)),
            entry("MPI_File_open", new Sum(2, 0)),
            entry("MPI_File_write_at_all", new Sum(2, 800)),
            entry("MPI_File_close", new Sum(2, 0)),
            entry("MPI_Barrier", new Sum(2, 0)),
            entry("MPI_Comm_free", new Sum(2, 0)));
  }
}
