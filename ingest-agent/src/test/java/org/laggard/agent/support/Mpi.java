package org.laggard.agent.support;

import java.nio.file.Files;
import java.nio.file.Path;

/** The MPI libraries that the test command installs: Debian's two, and two from conda-forge. */
public enum Mpi {
  OPEN_MPI_4,
  OPEN_MPI_5,
  MPICH,
  INTEL_MPI;

  /** Where the test command puts what it takes from conda-forge. */
  public static final Path CONDA = Path.of(System.getProperty("user.home"), ".cache", "laggard");

  public Path prefix() {
    return switch (this) {
      case OPEN_MPI_4, MPICH -> Path.of("/usr");
      case OPEN_MPI_5 -> CONDA.resolve("openmpi5");
      case INTEL_MPI -> CONDA.resolve("intelmpi");
    };
  }

  public Path launcher() {
    return switch (this) {
      case OPEN_MPI_4 -> prefix().resolve("bin/mpirun.openmpi");
      case MPICH -> prefix().resolve("bin/mpirun.mpich");
      case OPEN_MPI_5 -> prefix().resolve("bin/mpirun");
      case INTEL_MPI -> prefix().resolve("bin/mpiexec.hydra");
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
      case MPICH -> command;
      case INTEL_MPI ->
          command
              .env("I_MPI_ROOT", prefix())
              .env("I_MPI_PIN", 0)
              .env("FI_PROVIDER", "tcp")
              .env("PATH", prefix().resolve("bin") + ":" + System.getenv("PATH"));
    };
  }
}
