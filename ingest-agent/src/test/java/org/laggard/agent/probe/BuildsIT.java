package org.laggard.agent.probe;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.laggard.agent.probe.TestPrograms.assertCountedExactly;
import static org.laggard.agent.probe.TestPrograms.build;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.agent.support.ProbedJob;

/** The library itself: its table of calls, sanitized builds, and where it loads. */
class BuildsIT {
  private static final Path SOURCES = Checkout.path("ingest-agent/src/main/c");

  @TempDir Path directory;

  /** A call passed on with too few arguments would harm the job. */
  @Test
  void givesEveryCallAsManyArgumentsAsMpiDoes() throws IOException {
    Map<String, Integer> declared =
        matches("(?s)\nint MPI_(\\w+)\\((.*?)\\)", read("mpi_proto.h") + read("mpio.h"))
            .collect(toMap(each -> each.group(1), each -> arity(each.group(2)), (a, b) -> a));

    Map<String, Integer> listed =
        matches("\n[A-Z_]+\\((\\w+), (\\d+),", Files.readString(SOURCES.resolve("probe/calls.def")))
            .collect(toMap(each -> each.group(1), each -> Integer.valueOf(each.group(2))));

    listed.keySet().retainAll(declared.keySet()); // this header predates a few calls of MPI 4.1
    assertThat(listed).hasSizeGreaterThan(200);
    assertThat(declared).containsAllEntriesOf(listed);
  }

  @Test
  void isCleanUnderTheAddressAndUndefinedBehaviourSanitizers() throws IOException {
    String preload = sanitized("asan", "-fsanitize=address,undefined -fno-sanitize-recover=all");
    for (Mpi mpi : List.of(Mpi.OPEN_MPI_4, Mpi.MPICH)) {
      for (String program : List.of("messages.c", "collectives.c", "access.c", "threads.c")) {
        runExactly(mpi, program, preload);
      }
    }
  }

  @Test
  void isCleanUnderTheThreadSanitizer() throws IOException {
    runExactly(Mpi.OPEN_MPI_4, "threads.c", sanitized("tsan", "-fsanitize=thread"));
  }

  @Test
  void compilesForAarch64() {
    Path library = make("CC=aarch64-linux-gnu-gcc", "CFLAGS=-O0");

    assertThat(Command.of("readelf", "-h", library).run().out()).contains("AArch64");
    assertNeedsNoNewGlibc(library);
  }

  @Test
  void needsNoNewGlibcAndExportsOnlyMpi() {
    assertNeedsNoNewGlibc(ProbedJob.PROBE);
    assertThat(Command.of("nm", "-D", "--defined-only", ProbedJob.PROBE).run().out().lines())
        .isNotEmpty()
        .allMatch(line -> line.matches(".* T (P?MPI_\\w+|__gmon_start__)"));
  }

  @Test
  void recordsOnGlibc228() throws IOException {
    Path system = Mpi.CONDA.resolve("glibc228/x86_64-conda-linux-gnu/sysroot");
    assumeTrue(Files.isDirectory(system), "glibc 2.28 is not installed");
    Path libraries = system.resolve("lib64");
    Path program =
        build(
            Mpi.OPEN_MPI_5,
            "threads.c",
            "--sysroot=" + system,
            "-B" + system.resolve("usr/lib64"),
            "-pthread");
    ProbedJob job = ProbedJob.in(directory);

    job.probed(Mpi.OPEN_MPI_5, 2)
        .args(
            "LD_BIND_NOW=1", libraries.resolve("ld-2.28.so"), "--library-path", libraries, program)
        .run()
        .orThrow();

    assertCountedExactly(job, job.sample());
  }

  private static void assertNeedsNoNewGlibc(Path library) {
    String versions = Command.of("readelf", "--version-info", library).run().orThrow().out();
    assertThat(matches("GLIBC_2\\.(\\d+)", versions).map(each -> Integer.valueOf(each.group(1))))
        .isNotEmpty()
        .allMatch(minor -> minor <= 28);
  }

  /** The MPI libraries are not instrumented, so their leaks and their locks go unexamined. */
  private void runExactly(Mpi mpi, String program, String preload) throws IOException {
    ProbedJob job = ProbedJob.in(directory);
    job.preloading(mpi, program.equals("collectives.c") ? 3 : 2, preload)
        .env("ASAN_OPTIONS", "detect_leaks=0")
        .env("TSAN_OPTIONS", "ignore_interceptors_accesses=1:detect_deadlocks=0")
        .args(build(mpi, program))
        .run()
        .orThrow();
    assertCountedExactly(job, job.sample());
  }

  private String sanitized(String runtime, String flags) {
    String path = Command.of("gcc", "-print-file-name=lib" + runtime + ".so").run().out().strip();
    return path + ":" + make("CFLAGS=-O0 -g " + flags);
  }

  private Path make(Object... settings) {
    Path library = directory.resolve("native/liblaggard.so");
    Command.of("make", "--silent", "-C", SOURCES, "OUT=" + library.getParent(), library)
        .args(settings)
        .run()
        .orThrow();
    return library;
  }

  private static String read(String header) throws IOException {
    return Files.readString(TestPrograms.MPICH_HEADERS.resolve(header));
  }

  private static int arity(String parameters) {
    return parameters.equals("void") ? 0 : parameters.split(",", -1).length;
  }

  private static Stream<MatchResult> matches(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results();
  }
}
