package org.laggard.agent.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.laggard.agent.probe.TestPrograms.assertCountedExactly;
import static org.laggard.agent.probe.TestPrograms.build;
import static org.laggard.agent.support.Mpi.MPICH;
import static org.laggard.agent.support.Mpi.OPEN_MPI_4;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.agent.support.ProbedJob;
import org.laggard.schemas.Gap;
import org.laggard.schemas.GapReason;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.RunSample;

/** The job is unharmed whatever the probe meets, and what went unrecorded is marked. */
class SteppingAsideIT {
  private ProbedJob job;

  @BeforeEach
  void makeJob(@TempDir Path directory) throws IOException {
    job = ProbedJob.in(directory);
  }

  @ParameterizedTest
  @ValueSource(strings = {"LAGGARD_OFF=1", "LAGGARD_DIR=missing", "LAGGARD_DIR=/dev/null"})
  void recordsNothingWhenTurnedOffOrWithoutADirectory(String setting) throws IOException {
    assertUnharmed(job.probed(MPICH, 2).args(setting));

    assertThat(job.probeDirectory()).isEmptyDirectory();
    assertThat(job.directory().resolve("missing")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mount -t tmpfs -o ro none files",
        "mount -t tmpfs -o nr_inodes=1 none files",
        "mkdir up work && mount -t overlay -o lowerdir=/etc,upperdir=up,workdir=work none /etc"
            + " && mkdir -p /etc/laggard && touch /etc/laggard/off"
      })
  void leavesNoFileWhereItMayNotOrCannotWrite(String preparation) throws IOException {
    assumeTrue(Command.of("unshare", "--mount", "true").run().status() == 0, "needs root");
    String script = preparation + " && \"$@\" && find files -type f ! -name '*.launch'";

    assertUnharmed(
        Command.of("unshare", "--mount", "sh", "-c", script, "sh").wrapping(job.probed(MPICH, 2)));
  }

  @Test
  void addsNothingToADirectoryThatNoAgentEmpties() throws IOException {
    for (int i = 0; i < 200_000; i++) {
      // Links are far quicker to make than files, but one file can have only so many.
      Path name = job.probeDirectory().resolve(i + ".old");
      if (i % 50_000 == 0) {
        Files.createFile(name);
      } else {
        Files.createLink(name, name.resolveSibling(i - i % 50_000 + ".old"));
      }
    }

    assertUnharmed(job.probed(MPICH, 2));

    assertThat(job.probeDirectory()).isDirectoryNotContaining("glob:**.rank");
  }

  @Test
  void staysWithinALimitOnFileSize() throws IOException {
    assertUnharmed(
        OPEN_MPI_4,
        job.probed(OPEN_MPI_4, 1).env("PMIX_MCA_gds", "hash").args("prlimit", "--fsize=100000"));

    assertThat(job.sample().getGaps()).containsExactly(new Gap(GapReason.NO_FILE, 1L));
  }

  @ParameterizedTest
  @CsvSource({
    "MPICH, Some MPI 1.0",
    "MPICH, MPICH Version: 6.0",
    "MPICH, Intel(R) MPI Library 2030.1 for Linux* OS",
    "MPICH, Open MPI v5.0.1",
    "OPEN_MPI_4, Open MPI v6.0.0"
  })
  void passesOnTheCallsOfAnUnknownMpi(Mpi mpi, String description) throws IOException {
    RunSample sample = runAs(mpi, description);

    assertThat(sample.getCalls()).isEmpty();
    assertThat(sample.getGaps()).containsExactly(new Gap(GapReason.UNKNOWN_MPI, 2L));
    assertThat(sample.getSoftware().getLibrary()).isEqualTo(description);
  }

  @ParameterizedTest
  @EnumSource(names = {"OPEN_MPI_4", "MPICH"})
  void asksNothingOfALayerThatTranslatesToAnotherAbi(Mpi mpi) throws IOException {
    Path layer = job.directory().resolve("libmpi.so");
    Files.copy(build(mpi, "translator.c", "-shared", "-fPIC"), layer);

    assertUnharmed(mpi, job.preloading(mpi, 2, job.probe() + ":" + layer));

    assertThat(job.sample().getGaps()).containsExactly(new Gap(GapReason.UNKNOWN_MPI, 2L));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "MPI VERSION    : CRAY MPICH version 8.1.28.15 (ANL base 3.4a2)",
        "MVAPICH2 Version      :\t2.3.7",
        "MVAPICH Version:      3.0"
      })
  void recordsOtherMembersOfTheMpichFamily(String description) throws IOException {
    assertCountedExactly(job, runAs(MPICH, description));
  }

  @ParameterizedTest
  @CsvSource({"OPEN_MPI_4, true", "OPEN_MPI_4, false", "MPICH, true", "MPICH, false"})
  void recordsBesideAnotherTool(Mpi mpi, boolean toolFirst) throws IOException {
    Path tool = inJob(build(mpi, "other_tool.c", "-shared", "-fPIC"));
    String preload = toolFirst ? tool + ":" + job.probe() : job.probe() + ":" + tool;

    var result = run(mpi, job.preloading(mpi, 2, preload), "ordinary").orThrow();

    assertThat(result.out().lines()).filteredOn("the tool saw 1"::equals).hasSize(2);
    assertCountedExactly(job, job.sample());
  }

  @Test
  void recordsARankOnceWhenTwoCopiesArePreloaded() throws IOException {
    Path copy = ProbedJob.in(job.directory()).probe();

    assertUnharmed(job.preloading(MPICH, 2, job.probe() + ":" + copy));

    assertCountedExactly(job, job.sample());
    try (Stream<Path> files = Files.list(job.probeDirectory())) {
      assertThat(files).filteredOn(file -> file.toString().endsWith(".rank")).hasSize(2);
    }
  }

  @Test
  void isNotEndedByAForkedChild() throws IOException {
    run(MPICH, job.probed(MPICH, 2), "forks").orThrow();

    assertCountedExactly(job, job.sample());
    assertThat(job.sample().getRanks())
        .hasSize(2)
        .allMatch(rank -> rank.getElapsedNanos() >= 300_000_000);
  }

  @ParameterizedTest
  @CsvSource({"aborts, ABORTED", "is_killed, DIED"})
  void leavesItsTotalsAfterASuddenEnd(String scenario, RankPhase phase) throws IOException {
    int status = run(MPICH, job.probed(MPICH, 1), scenario).status();

    assertThat(status).isEqualTo(run(MPICH, job.bare(MPICH, 1), scenario).status()).isNotZero();
    RankSample rank = job.sample().getRanks().get(0);
    assertThat(rank.getPhase()).isEqualTo(phase);
    assertThat(rank.getSentBytes()).isEqualTo(100);
  }

  @Test
  void goesOnAfterAnErrorHandlerJumpsOut() throws IOException {
    run(OPEN_MPI_4, job.probed(OPEN_MPI_4, 2), "escapes_an_error").orThrow();

    assertCountedExactly(job, job.sample());
  }

  @Test
  void marksSpawnedProcessesAsUnrecorded() throws IOException {
    Command launcher = job.launcher(OPEN_MPI_4, 1).args("-x", "LD_PRELOAD=" + job.probe());
    launcher.env("OMPI_MCA_btl", "self,tcp").env("OMPI_MCA_btl_tcp_if_include", "lo");

    run(OPEN_MPI_4, launcher, "spawns").orThrow();

    RunSample sample =
        job.samples().stream().filter(run -> !run.getRanks().isEmpty()).findAny().orElseThrow();
    assertCountedExactly(job, sample);
    assertThat(sample.getGaps()).containsExactly(new Gap(GapReason.SPAWNED_PROCESSES, 1L));
  }

  @ParameterizedTest
  @CsvSource({"MPICH, uses_session", "OPEN_MPI_5, uses_session", "OPEN_MPI_5, uses_session_only"})
  void marksSessions(Mpi mpi, String scenario) throws IOException {
    run(mpi, job.probed(mpi, 2), scenario).orThrow();

    assertThat(job.sample().getGaps()).containsExactly(new Gap(GapReason.MPI_SESSION, 2L));
    assertThat(job.sample().getRanks()).extracting("phase").containsOnly(RankPhase.EXITED);
  }

  @Test
  void passesOnTheCallsOfASerialStandIn() {
    Path source = TestPrograms.source("serial.c");
    Path standIn = job.directory().resolve("libserial.so");
    Path program = job.directory().resolve("serial");
    Command.of("gcc", "-shared", "-fPIC", "-DSTAND_IN", source, "-o", standIn).run().orThrow();
    Command.of("gcc", source, standIn, "-o", program).run().orThrow();

    assertThat(runPreloaded(Command.of(program)).status()).isEqualTo(42);
    assertThat(job.probeDirectory()).isEmptyDirectory();
  }

  @Test
  void doesNotSeemToAddMpiToAProgramWithout() {
    Path program = job.directory().resolve("without");
    Command.of("gcc", TestPrograms.source("without_mpi.c"), "-o", program).run().orThrow();

    assertThat(runPreloaded(Command.of(program)).status()).isZero();
  }

  @Test
  void leavesOtherProcessesAlone() {
    var result = runPreloaded(Command.of("sh", "-c", "echo a | tr a b; exit 3"));

    assertThat(result).extracting("status", "out", "err").containsExactly(3, "b\n", "");
    assertThat(job.probeDirectory()).isEmptyDirectory();
  }

  private Command.Result runPreloaded(Command command) {
    return command
        .env("LD_PRELOAD", job.probe())
        .env("LD_BIND_NOW", 1)
        .env("LAGGARD_DIR", job.probeDirectory())
        .run();
  }

  private RunSample runAs(Mpi mpi, String description) throws IOException {
    Path renamer = inJob(build(mpi, "renamed.c", "-shared", "-fPIC"));
    assertUnharmed(
        mpi, job.preloading(mpi, 2, job.probe() + ":" + renamer).env("DESCRIPTION", description));
    return job.sample();
  }

  private Path inJob(Path library) throws IOException {
    return Files.copy(library, job.directory().resolve(library.getFileName()));
  }

  private static void assertUnharmed(Command launcher) throws IOException {
    assertUnharmed(MPICH, launcher);
  }

  private static void assertUnharmed(Mpi mpi, Command launcher) throws IOException {
    assertThat(run(mpi, launcher, "ordinary"))
        .extracting("status", "out", "err")
        .containsExactly(0, "received 0\n", "");
  }

  private static Command.Result run(Mpi mpi, Command launcher, String scenario) throws IOException {
    return launcher.args(build(mpi, "conduct.c"), scenario).run();
  }
}
