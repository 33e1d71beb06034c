package org.laggard.agent.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.agent.probe.TestPrograms.assertCountedExactly;
import static org.laggard.agent.probe.TestPrograms.build;
import static org.laggard.agent.probe.TestPrograms.source;
import static org.laggard.agent.support.Mpi.MPICH;
import static org.laggard.agent.support.Mpi.OPEN_MPI_4;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.agent.support.ProbedJob;

/** TestPrograms of many kinds give the same output and status with the preload as without. */
class TransparencyIT {
  private static final String PYTHON = "/usr/bin/python3";
  private static final String SERIAL_MPI = "-lmpiseq_seq";
  private static final List<Integer> ON_AND_OFF = List.of(0, 1);

  private ProbedJob job;

  /** Without the process ids and addresses, which differ from run to run. */
  private record Outcome(int status, String out, String err) {
    static Outcome of(Command command) {
      Command.Result result = command.run();
      return new Outcome(result.status(), steady(result.out()), steady(result.err()));
    }

    private static String steady(String text) {
      return text.replaceAll("0x\\p{XDigit}+|==\\d+==|(pid=|tid=|process )\\d+", "#");
    }
  }

  @BeforeEach
  void makeJob(@TempDir Path directory) throws IOException {
    job = ProbedJob.in(directory);
  }

  @ParameterizedTest
  @ValueSource(strings = {"dash", "bash", "zsh", "tcsh"})
  void shells(String shell) {
    assertThat(assertUnchanged(shell, "-f", "-c", "echo `echo a | tr a b`; exit 3"))
        .isEqualTo(new Outcome(3, "b\n", ""));
  }

  @ParameterizedTest
  @CsvSource({"gcc, host.c", "mpicxx.mpich, ring.cpp", "mpifort.mpich -DUSE_MPI_F08, ring.F90"})
  void compilers(String compiler, String name) {
    assertThat(assertUnchanged("sh", "-c", compiler + " \"$0\" && cksum a.out", source(name)).out())
        .endsWith(" a.out\n");
  }

  @Test
  void java() throws IOException {
    Path program = job.directory().resolve("Sum.java");
    Files.writeString(
        program, "class Sum { public static void main(String[] a) { System.exit(3 + 4); } }");

    Path java = Path.of(System.getProperty("java.home"), "bin/java");
    assertThat(assertUnchanged(java, program).status()).isEqualTo(7);
  }

  @Test
  void gdb() {
    Path program = gcc("module.c", "-g", "-DSERIAL", "-DPROGRAM", SERIAL_MPI);

    Outcome outcome =
        assertUnchanged("gdb", "-nx", "-batch", "-ex", "b run", "-ex", "r", "-ex", "c", program);

    assertThat(outcome.out()).contains("Breakpoint 1, run ()", "exited normally");
  }

  @Test
  void valgrind() {
    Path program = gcc("sanitized.c");

    Outcome outcome = assertUnchanged("valgrind", "-q", "--error-exitcode=9", program, "overrun");

    assertThat(outcome.status()).isEqualTo(9);
    assertThat(outcome.err()).containsOnlyOnce("Invalid");
  }

  @ParameterizedTest
  @CsvSource({
    "address, overrun, heap-buffer-overflow",
    "address, leak, detected memory leaks",
    "leak, leak, detected memory leaks",
    "thread, race, data race",
    "undefined, overflow, signed integer overflow"
  })
  void sanitizers(String sanitizer, String fault, String report) {
    Path program = gcc("sanitized.c", "-fsanitize=" + sanitizer);

    assertThat(assertUnchanged(program)).isEqualTo(new Outcome(0, "started\n", ""));
    // Of a whole report, the order of two racing threads is left to chance.
    String summary = "\"$@\" 2>report; echo $?; grep -e ERROR -e SUMMARY -e 'runtime error' report";
    assertThat(assertUnchanged("sh", "-c", summary, "sh", program, fault).out()).contains(report);
  }

  @ParameterizedTest
  @CsvSource({"-DOWN_OPTIONS, '', 42", "-DOWN_OPTIONS, exitcode=43, 43", "-g, exitcode=43, 43"})
  void addressSanitizerWithTheUsersOptions(String flag, String options, int status) {
    Path program = gcc("sanitized.c", "-fsanitize=address", flag);

    assertThat(assertUnchanged("env", "ASAN_OPTIONS=" + options, program, "leak").status())
        .isEqualTo(status);
  }

  @ParameterizedTest
  @ValueSource(strings = {"asan", "tsan", "lsan"})
  void sanitizerThatIsPreloadedToo(String name) {
    Path program = gcc("weak.c", "-DPROGRAM");
    String script = "LD_PRELOAD=$(gcc -print-file-name=lib$0.so):$LD_PRELOAD exec \"$1\"";

    assertThat(assertUnchanged("sh", "-c", script, name, program).status()).isZero();
  }

  /** The MPI library is not instrumented, so its leaks and its locks go unexamined. */
  @ParameterizedTest
  @ValueSource(strings = {"address,undefined", "thread", "leak"})
  void sanitizedRanksUnderLaggardRun(String sanitizers) throws IOException {
    Command launcher =
        job.launcher(OPEN_MPI_4, 2)
            .env("LSAN_OPTIONS", "detect_leaks=0")
            .env("TSAN_OPTIONS", "ignore_interceptors_accesses=1:detect_deadlocks=0")
            .args(build(OPEN_MPI_4, "conduct.c", "-fsanitize=" + sanitizers), "ordinary");

    assertThat(Outcome.of(Checkout.laggard("run", "--").wrapping(launcher)))
        .isEqualTo(new Outcome(0, "received 0\n", ""));
    assertCountedExactly(job, job.sample());
  }

  @Test
  void pythonWithNumpyH5pyAndPetsc4py() throws IOException {
    Function<Command, Outcome> run =
        launcher -> Outcome.of(launcher.args(PYTHON, source("science.py")));

    assertThat(run.apply(job.probed(OPEN_MPI_4, 2)))
        .isEqualTo(run.apply(job.bare(OPEN_MPI_4, 2)))
        .isEqualTo(new Outcome(0, "[[14, 20], [20, 30]] 20.0\n", ""));
    assertThat(TestPrograms.counted(job.sample())).containsKeys("MPI_File_open", "MPI_Allreduce");
  }

  @Test
  void serialStandIn() {
    assertThat(assertUnchanged(gcc("module.c", "-DSERIAL", "-DPROGRAM", SERIAL_MPI)))
        .isEqualTo(new Outcome(0, "rank 0\n", ""));
    assertThat(job.probeDirectory()).isEmptyDirectory();
  }

  /** The stand-in takes MPI_Init, so the real library would refuse any question. */
  @Test
  void serialStandInLinkedAheadOfARealMpi() {
    Path program =
        gcc("module.c", "-DSERIAL", "-DPROGRAM", "-Wl,--no-as-needed", SERIAL_MPI, "-lmpich");

    assertThat(assertUnchanged(program)).isEqualTo(new Outcome(0, "rank 0\n", ""));
  }

  @Test
  void weakReferencesWithoutMpi() {
    Path module = gcc("weak.c", "-shared", "-fPIC", "-Wl,-z,relro,-z,now");
    Path host = gcc("host.c");
    Path linkedHost = gcc("host.c", "-Wl,--no-as-needed", module);

    assertThat(
            List.of(
                assertUnchanged(PYTHON, source("host.py"), module),
                assertUnchanged(host, module),
                assertUnchanged(linkedHost, module),
                assertUnchanged(gcc("weak.c", "-DPROGRAM")),
                assertUnchanged(gcc("weak.c", "-DPROGRAM", "-pg"))))
        .containsOnly(new Outcome(0, "at load: none\nversion 0, no barrier\n", ""));
  }

  @Test
  void weakReferencesSeeOnlyTheirOwnModulesMpi() throws IOException {
    Path without = gcc("weak.c", "-shared", "-fPIC");
    Path with = gcc("host.c", "-shared", "-fPIC", "-Wl,--no-as-needed", copy(without), "-lmpich");

    assertThat(assertUnchanged(gcc("host.c"), with, without).out())
        .isEqualTo("at load: MPI\nat load: none\nversion 4, a barrier\nversion 0, no barrier\n");
  }

  @ParameterizedTest
  @CsvSource({"OPEN_MPI_4, small counts", "MPICH, large counts"})
  void functionsThatAnOlderMpiLacks(Mpi mpi, String answer) throws IOException {
    Path program = build(mpi, "optional.c", "-DPROGRAM", "-Wl,-z,relro,-z,now");
    Path module = build(mpi, "optional.c", "-shared", "-fPIC");
    Path host = gcc("host.c");

    for (int off : ON_AND_OFF) {
      for (Object[] words : new Object[][] {{program}, {host, module}}) {
        assertThat(Outcome.of(job.probed(mpi, 1).args("LAGGARD_OFF=" + off).args(words)))
            .isEqualTo(new Outcome(0, (answer + "\n").repeat(2), ""));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"true, true", "true, false", "false, true", "false, false"})
  void serialStandInAndRealMpiInTwoModules(boolean python, boolean serialFirst) throws IOException {
    Path serial = gcc("module.c", "-shared", "-fPIC", "-DSERIAL", SERIAL_MPI);
    Path real = build(MPICH, "module.c", "-shared", "-fPIC");
    Command launcher = job.probed(MPICH, 1);
    launcher.args(python ? new Object[] {PYTHON, source("host.py")} : new Object[] {gcc("host.c")});

    assertThat(Outcome.of(launcher.args(serialFirst ? serial : real, serialFirst ? real : serial)))
        .isEqualTo(new Outcome(0, "rank 0\nrank 0\n", ""));
    assertThat(TestPrograms.counted(job.sample())).containsOnlyKeys("MPI_Barrier");
  }

  /** Open MPI makes itself global as it starts, so the other order fails without the probe too. */
  @Test
  void twoRealMpisInTwoModules() throws IOException {
    Path first = build(MPICH, "module.c", "-shared", "-fPIC");
    Path second = build(OPEN_MPI_4, "module.c", "-shared", "-fPIC");

    assertThat(Outcome.of(job.probed(OPEN_MPI_4, 1).args(gcc("host.c"), first, second)))
        .isEqualTo(new Outcome(0, "rank 0\nrank 0\n", ""));
    assertThat(TestPrograms.counted(job.sample()).get("MPI_Barrier"))
        .isEqualTo(new TestPrograms.Sum(1, 0));
  }

  @Test
  void leavesAProgramsReferencesAloneWhenSwitchedOff() {
    // Started through the loader, a program is not started anew without the probe.
    Command command =
        inJob("/usr/bin/ld.so", gcc("references.c", "-fPIC")).env("LD_PRELOAD", job.probe());

    assertThat(command.env("LAGGARD_OFF", 0).run().out()).isEqualTo("null\n");
    assertThat(command.env("LAGGARD_OFF", 1).run().out()).isEqualTo("as the loader bound it\n");
  }

  /** Runs it without the probe, with it, and with it switched off. */
  private Outcome assertUnchanged(Object... words) {
    Outcome bare = Outcome.of(inJob(words));
    for (int off : ON_AND_OFF) {
      assertThat(Outcome.of(inJob(words).env("LD_PRELOAD", job.probe()).env("LAGGARD_OFF", off)))
          .as("%s with LAGGARD_OFF=%d", List.of(words), off)
          .isEqualTo(bare);
    }
    return bare;
  }

  private Command inJob(Object... words) {
    return Command.of(words).in(job.directory()).env("LAGGARD_DIR", job.probeDirectory());
  }

  private Path gcc(String name, Object... options) {
    Path output = job.directory().resolve(name + List.of(options).hashCode());
    Command.of("gcc", source(name), "-o", output).args(options).run().orThrow();
    return output;
  }

  private static Path copy(Path file) throws IOException {
    return Files.copy(file, Path.of(file + "-copy"));
  }
}
