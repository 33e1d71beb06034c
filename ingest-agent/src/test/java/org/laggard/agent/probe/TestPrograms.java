package org.laggard.agent.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.agent.support.ProbedJob;
import org.laggard.schemas.CallTotal;
import org.laggard.schemas.RunSample;

/** The test programs, each built once, and what they say the probe should have counted. */
final class TestPrograms {
  static final Path MPICH_HEADERS =
      Path.of(
          "/usr/include",
          System.getProperty("os.arch").replace("amd64", "x86_64") + "-linux-gnu",
          "mpich");

  private static final Map<List<Object>, Path> BUILT = new HashMap<>();

  record Sum(long count, long bytes) {
    Sum plus(Sum other) {
      return new Sum(count + other.count, bytes + other.bytes);
    }
  }

  private TestPrograms() {}

  static Path source(String name) {
    return Checkout.path("ingest-agent/src/test/programs").resolve(name);
  }

  static void assumeInstalled(Mpi mpi) {
    assumeTrue(mpi.isInstalled(), mpi + " is not installed");
  }

  static Path build(Mpi mpi, String name, Object... options) throws IOException {
    assumeInstalled(mpi);
    List<Object> key = List.of(mpi, name, List.of(options));
    if (!BUILT.containsKey(key)) {
      Path folder = Files.createDirectories(Checkout.path("ingest-agent/target/probe-programs"));
      Path output = folder.resolve(name.replace('.', '-') + "-" + BUILT.size());
      if (name.endsWith(".F90")) {
        fortranCompiler(mpi, source(name)).args(options).args("-o", output).run().orThrow();
      } else {
        mpi.compile(source(name), output, withQuietGcc(options));
      }
      BUILT.put(key, output);
    }
    return BUILT.get(key);
  }

  /** gcc 12 takes MPICH's MPI_STATUSES_IGNORE for an array that is too small. */
  private static Object[] withQuietGcc(Object[] options) {
    Object[] all = Arrays.copyOf(options, options.length + 1);
    all[options.length] = "-Wno-stringop-overflow";
    return all;
  }

  private static Command fortranCompiler(Mpi mpi, Path source) {
    Path libraries = mpi.prefix().resolve("lib");
    return switch (mpi) {
      case OPEN_MPI_4 -> Command.of("mpifort.openmpi", source);
      case MPICH -> Command.of("mpifort.mpich", source);
      case OPEN_MPI_5 ->
          Command.of(mpi.prefix().resolve("bin/mpifort"), source).env("OMPI_FC", "gfortran");
      case MVAPICH ->
          Command.of(mpi.prefix().resolve("bin/mpifort"), source, "-Wl,-rpath," + libraries)
              .env("MPICH_FC", "gfortran");
      case MPICH_STANDARD_ABI -> throw new IllegalArgumentException("It has no Fortran bindings.");
      case INTEL_MPI ->
          Command.of("gfortran", source, "-I" + MPICH_HEADERS, "-L" + libraries)
              .args("-lmpifort", "-lmpi", "-Wl,-rpath," + libraries);
    };
  }

  static Map<String, Sum> counted(RunSample sample) {
    var sums = new TreeMap<String, Sum>();
    for (CallTotal call : sample.getCalls()) {
      if (call.getCount() > 0) {
        sums.put(call.getCall(), new Sum(call.getCount(), call.getBytes()));
      }
    }
    return sums;
  }

  /** Compares with the sums that the ranks of a program using tally.h have left. */
  static void assertCountedExactly(ProbedJob job, RunSample sample) throws IOException {
    var expected = new TreeMap<String, Sum>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(job.directory(), "expected.*")) {
      for (Path file : files) {
        for (String line : Files.readAllLines(file)) {
          String[] words = line.split(" ", 3);
          var sum = new Sum(Long.parseLong(words[1]), Long.parseLong(words[2]));
          expected.merge(words[0], sum, Sum::plus);
        }
      }
    }
    assertThat(counted(sample)).isNotEmpty().containsExactlyInAnyOrderEntriesOf(expected);
  }
}
