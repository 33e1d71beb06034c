package org.laggard.agent.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.laggard.schemas.OwnUser;

/** The MPI libraries that the test command installs: Debian's two, and four from conda-forge. */
public enum Mpi {
  OPEN_MPI_4,
  OPEN_MPI_5,
  MPICH,
  INTEL_MPI,
  MVAPICH,
  /** MPICH 5, built for the standard ABI of MPI 5. */
  MPICH_STANDARD_ABI;

  /** Where the test command puts what it takes from conda-forge. */
  public static final Path CONDA = Path.of(System.getProperty("user.home"), ".cache", "laggard");

  static {
    keepSessionFolder(Command.of("hostname", "--short").run().orThrow().out().strip());
  }

  /** Launchers of Open MPI 4 that make or remove a host's folder at the same moment can fail. */
  public static void keepSessionFolder(String host) {
    try {
      Files.createDirectories(Path.of("/tmp", "ompi.%s.%d".formatted(host, OwnUser.uid()), "kept"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Path prefix() {
    return switch (this) {
      case OPEN_MPI_4, MPICH -> Path.of("/usr");
      case OPEN_MPI_5 -> CONDA.resolve("openmpi5");
      case INTEL_MPI -> CONDA.resolve("intelmpi");
      case MVAPICH -> CONDA.resolve("mvapich");
      case MPICH_STANDARD_ABI -> CONDA.resolve("mpich5");
    };
  }

  public Path launcher() {
    return switch (this) {
      case OPEN_MPI_4 -> prefix().resolve("bin/mpirun.openmpi");
      case MPICH -> prefix().resolve("bin/mpirun.mpich");
      case OPEN_MPI_5 -> prefix().resolve("bin/mpirun");
      case INTEL_MPI, MVAPICH, MPICH_STANDARD_ABI -> prefix().resolve("bin/mpiexec.hydra");
    };
  }

  public boolean isInstalled() {
    return Files.isExecutable(launcher());
  }

  /** Compiles a C program. Further arguments go to the compiler. */
  public Path compile(Path source, Path output, Object... more) {
    Command compiler =
        switch (this) {
          case OPEN_MPI_4 -> Command.of("mpicc.openmpi", source);
          case MPICH -> Command.of("mpicc.mpich", source);
          case OPEN_MPI_5 ->
              Command.of(prefix().resolve("bin/mpicc"), source).env("OMPI_CC", "gcc");
          case MVAPICH, MPICH_STANDARD_ABI ->
              Command.of(
                      prefix().resolve(this == MVAPICH ? "bin/mpicc" : "bin/mpicc_abi"),
                      source,
                      "-Wl,-rpath," + prefix().resolve("lib"))
                  .env("MPICH_CC", "gcc");
          // Intel's runtime package has no header; MPICH's describes the same ABI.
          case INTEL_MPI ->
              Command.of(
                      "gcc",
                      source,
                      "-I/usr/include/"
                          + System.getProperty("os.arch").replace("amd64", "x86_64")
                          + "-linux-gnu/mpich")
                  .args(
                      "-L" + prefix().resolve("lib"),
                      "-lmpi",
                      "-Wl,-rpath," + prefix().resolve("lib"));
        };
    compiler.args("-O2", "-Wall", "-Wextra", "-Werror", "-o", output).args(more).run().orThrow();
    return output;
  }

  /** The launcher, set up to run as root and with more ranks than cores. Add the program. */
  public Command mpirun(int ranks) {
    Command command = Command.of(launcher(), "-n", ranks);
    return switch (this) {
      case OPEN_MPI_4, OPEN_MPI_5 ->
          command
              .args("--oversubscribe", "--bind-to", "none", "--mca", "mpi_yield_when_idle", "1")
              .env("OMPI_ALLOW_RUN_AS_ROOT", 1)
              .env("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", 1);
      case MPICH, MPICH_STANDARD_ABI -> command;
      case MVAPICH -> command.env("MVP_ENABLE_AFFINITY", 0);
      case INTEL_MPI ->
          command
              .env("I_MPI_ROOT", prefix())
              .env("I_MPI_PIN", 0)
              .env("FI_PROVIDER", "tcp")
              .env("PATH", prefix().resolve("bin") + ":" + System.getenv("PATH"));
    };
  }
}
